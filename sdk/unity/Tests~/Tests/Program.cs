#nullable enable
using System;
using System.Linq;
using System.Reflection;

namespace Ambit.Tests
{
    /// <summary>A test is a public method of a class whose name ends in "Tests".</summary>
    internal static class Program
    {
        private static int Main(string[] args) => args[0] switch
        {
            "bench" => TransformsBench.Run(),
            "play" => PlayBench.Run(args[1], args.Skip(2)),
            "meet" => Meeting.Run(args[1], args[2], args.Skip(3)),
            _ => RunTests(args.ElementAtOrDefault(1) ?? ""),
        };

        private static int RunTests(string filter)
        {
            const BindingFlags Tests = BindingFlags.Public | BindingFlags.Static;
            int passed = 0, failed = 0;
            foreach (Type suite in typeof(Program).Assembly.GetTypes())
            {
                if (!suite.Name.EndsWith("Tests", StringComparison.Ordinal)) continue;
                foreach (MethodInfo test in suite.GetMethods(Tests))
                {
                    // One that takes an up axis runs with each.
                    object?[] axes = test.GetParameters().Length == 0
                        ? new object?[1]
                        : new object[] { UpAxis.Z, UpAxis.Y };
                    foreach (object? up in axes)
                    {
                        string name = $"{suite.Name}.{test.Name}({up})";
                        if (!name.Contains(filter, StringComparison.Ordinal)) continue;
                        try
                        {
                            test.Invoke(null, up is null ? null : new[] { up });
                            ++passed;
                        }
                        catch (TargetInvocationException failure)
                        {
                            Console.WriteLine($"FAILED {name}: {failure.InnerException}");
                            ++failed;
                        }
                    }
                }
            }
            Console.WriteLine($"{passed} passed, {failed} failed");
            return passed > 0 && failed == 0 ? 0 : 1;
        }
    }
}
