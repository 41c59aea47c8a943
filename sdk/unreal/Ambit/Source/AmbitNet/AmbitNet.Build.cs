using System.IO;
using UnrealBuildTool;

// A module called Ambit would define AMBIT_API, which the C headers use.
public class AmbitNet : ModuleRules
{
    public AmbitNet(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "NetCore" });

        string ThirdParty = Path.Combine(PluginDirectory, "ThirdParty");
        PublicSystemIncludePaths.Add(Path.Combine(ThirdParty, "include"));
        if (Target.Platform == UnrealTargetPlatform.Win64)
        {
            PublicAdditionalLibraries.Add(Path.Combine(ThirdParty, "lib", "ambit.lib"));
            // They are copied to where the module is. The engine brings its own vcruntime140.dll.
            foreach (string Name in new[] { "ambit.dll", "libcrypto-3-x64.dll", "libssl-3-x64.dll" })
            {
                RuntimeDependencies.Add("$(BinaryOutputDir)/" + Name, Path.Combine(ThirdParty, "bin", Name));
            }
        }
        else
        {
            // A library in a plugin's folder gets a run path, so nothing has to load it by hand.
            PublicAdditionalLibraries.Add(Path.Combine(ThirdParty, "lib", "libambit.so"));
            RuntimeDependencies.Add(Path.Combine(ThirdParty, "lib", "libambit.so.1"));
            // What it loads in turn must be beside it in a packaged game too.
            foreach (string Library in Directory.GetFiles(Path.Combine(ThirdParty, "lib"), "libambit-*.so"))
            {
                RuntimeDependencies.Add(Library);
            }
        }
    }
}
