#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using static Ambit.Tests.Checks;

namespace Ambit.Tests
{
    /// <summary>A client, on engines-world or on a server of the test's own.</summary>
    internal sealed class Rig : IDisposable
    {
        private readonly Stopwatch clock = Stopwatch.StartNew();
        private double lastFrame;

        private Rig(Schema schema, ConnectConfig address, Server? server, ClientConfig? config)
        {
            Host = server;
            Client = Client.Connect(schema, address, config);
            Client.OnError = Errors.Add;
            if (server != null) server.OnError = Errors.Add;
        }

        public static ListenConfig AnyPort => new() { Port = 0, Inspector = false };

        public static ConnectConfig WorldAddress => new()
        {
            Port = ushort.Parse(Variable("AMBIT_PORT"), CultureInfo.InvariantCulture),
            Pin = Variable("AMBIT_PIN"),
        };

        public Client Client { get; }
        public Server? Host { get; set; }
        public Server Server => Host!;
        public Entity Me => Client.Player;
        public bool IsYUp => Client.Info.UpAxis == UpAxis.Y;
        public bool IsClientStalled { get; set; }
        public TimeSpan Patience { get; set; } = TimeSpan.FromSeconds(60);

        /// <summary>What handlers threw. A test takes out those that it expects.</summary>
        public List<Exception> Errors { get; } = new();

        public static Rig InWorld() => new Rig(World.Classes.Schema, WorldAddress, null, null).Joined();

        public static Rig Hosting(UpAxis up = UpAxis.Z) =>
            Joining(Server.Listen(Hosted.Classes.Schema, new() { UpAxis = up }, AnyPort)).Joined();

        public static Rig Joining(Server server, ClientConfig? config = null, Schema? schema = null) =>
            new(schema ?? server.Schema, new() { Port = server.Host.Port, Pin = server.Host.Pin },
                server, config);

        public Rig Joined()
        {
            Until(() => Client.Contains(Me));
            return this;
        }

        public void Frame()
        {
            Thread.Sleep(4);
            double now = clock.Elapsed.TotalSeconds;
            if (Host is { IsDisposed: false }) Host.Update(now - lastFrame);
            lastFrame = now;
            if (IsClientStalled) return;
            if (!Client.IsDisposed) Client.Poll();
            if (!Client.IsDisposed) Client.Tick();
        }

        public void Until(Func<bool> condition, [CallerLineNumber] int line = 0)
        {
            for (TimeSpan end = clock.Elapsed + Patience; !condition(); Frame())
                True(clock.Elapsed < end, $"timed out; {string.Join("; ", Errors)}", line);
        }

        public void Ticks(uint count)
        {
            ulong last = Client.Info.NewestTick + count;
            Until(() => Client.Info.NewestTick >= last);
        }

        public Data Wait(Task<Data> call)
        {
            Until(() => call.IsCompleted);
            return call.GetAwaiter().GetResult();
        }

        public Data Ask(string name, Args args = default) => Wait(Client.Call(name, args));

        /// <summary>In engines-world, at a point in Ambit's space.</summary>
        public Entity Spawn(string className, float x = 0, float y = 0, float z = 0) =>
            Streamed(Ask("spawn", new() { className, x, y, z }).AsEntity);

        public Entity Streamed(Entity entity)
        {
            Until(() => Client.Contains(entity));
            return entity;
        }

        /// <summary>What engines-world holds, in Ambit's space.</summary>
        public Vector3 ServerVector(Entity entity, string field) =>
            Json.Vector(Ask("get", new() { entity, field }));

        public List<ClientEvent> Record(ClientEventKind kind)
        {
            var seen = new List<ClientEvent>();
            Client.On(kind, seen.Add);
            return seen;
        }

        public List<ServerEvent> Record(ServerEventKind kind)
        {
            var seen = new List<ServerEvent>();
            Server.On(kind, seen.Add);
            return seen;
        }

        public void Dispose()
        {
            Client.Dispose();
            Host?.Dispose();
            True(Errors.Count == 0, string.Join("; ", Errors));
        }

        public static string Variable(string name) => Environment.GetEnvironmentVariable(name)
            ?? throw new InvalidOperationException($"{name} is not set; run scripts/sdk/csharp test");
    }

    internal sealed class Body : IBody
    {
        public Vector3 Position { get; set; }
        public Quaternion Rotation { get; set; } = Quaternion.Identity;
        public bool IsGone { get; private set; }

        public void OnEntityGone() => IsGone = true;
    }
}
