// As play.cpp over QUIC, through the Unity package. `scripts/sdk/csharp play FOLDER SIZE...` runs it,
// as part of that package's test program.
#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Numerics;
using System.Threading;

namespace Ambit.Tests
{
    internal sealed class PlayBench : IDisposable
    {
        private const int FramesMax = 5000, SettlingFrames = 3, EntitiesPerGuest = 100;
        private const int FrameMilliseconds = 1000 / 120, OutOfRangeCentimetres = 100_000;

        private readonly Stopwatch serverClock = new(), clientClock = new();
        private readonly List<Client> clients = new();
        private readonly Server server;
        private readonly ClassId prop;
        private readonly Field<Vector3> pos;
        private readonly CollectionField<long> items;
        private readonly Entity chest;
        private int size;
        private long heard, total;

        private PlayBench(SettingsInfo settings)
        {
            Schema schema = settings.Schema;
            server = Server.Listen(schema, settings.Server, settings.Listen);
            prop = schema.Class("prop");
            pos = schema.Field("prop", "pos", Codecs.Vector3);
            items = schema.Collection("chest", "items", Codecs.Integer);
            chest = server.Spawn(schema.Class("chest"));
            server.On(ServerEventKind.PlayerConnect, _ => Hear(0));
            server.On(ServerEventKind.PlayerDisconnect, _ => Hear(0));
            server.On("hit", e => Hear(e.Args[0].AsLong));
            server.OnCall("ask", e => e.Args[0]);
            Join();
            RunUntil(1);
            Listen(clients[0]);
        }

        public static int Run(string folder, IEnumerable<string> sizes)
        {
            using var game = new PlayBench(Server.LoadSettings(folder));
            foreach (string size in sizes) game.Play(int.Parse(size, CultureInfo.InvariantCulture));
            return 0;
        }

        public void Dispose()
        {
            while (clients.Count > 0) Leave();
            server.Dispose();
        }

        private static Vector3 Place(int centimetres) => new(centimetres / 100f, 0, 0);

        private void Play(int newSize)
        {
            size = newSize;
            long sum = size * (size - 1L) / 2;
            Client client = clients[0];
            Entity player = client.Player;
            var (props, ids) = (new Entity[size], new ItemId[size]);
            OnServer("spawn", sum, i => server.Set(props[i] = server.Spawn(prop), pos, Place(i)));

            OnServer("item-add", sum, i => ids[i] = server.AddItem(chest, items, i));
            OnServer("item-change", sum + size, i => server.SetItem(chest, items, ids[i], i + 1));
            OnServer("item-remove", 0, i => server.RemoveItem(chest, items, ids[i]));
            OnServer("metadata", sum, i => server.SetMeta(props[i], Meta.StreamSynced, "score", i));
            OnServer("event-down", sum, i => server.Emit(player, "hit", new Args { i, "head" }));
            OnClient("event-up", sum, i => client.Emit("hit", new Args { i, "head" }));
            OnClient("call", sum, async i => Hear((await client.Call("ask", new Args { i })).AsLong));

            OnServer("read", sum, i => Hear(server.Get(props[i], pos)));
            OnClient("read", sum, i => Hear(client.Get(props[i], pos)));
            Step("draw", clientClock, size, sum, () =>
            {
                foreach (Placement drawn in client.Placements())
                    if (drawn.ClassId == prop) Hear(drawn.Position);
            });

            var beforeMove = new Viewing(player, default);
            OnServer("move", sum + size, i => server.Set(props[i], pos, Place(i + 1)));
            OnServer("rewind", sum, i => Hear(server.Seen(beforeMove, props[i], pos)));
            OnServer("teleport-out", 0, i => server.Teleport(props[i], Place(OutOfRangeCentimetres + i)));
            OnServer("teleport-in", sum + 2 * size, i => server.Teleport(props[i], Place(i + 2)));
            var bodies = new Body[size];
            for (int i = 0; i < size; ++i) server.Bodies.Add(props[i], bodies[i] = new());
            OnServer("shadow", sum + 3 * size, i => bodies[i].Position = Place(i + 3));
            foreach (Entity entity in props) server.Bodies.Remove(entity);
            MatchId match = default;
            Step("match-out", serverClock, size, 0, () => server.JoinMatch(player, match = server.CreateMatch()));
            Step("match-in", serverClock, size, sum + 3 * size, () =>
            {
                server.JoinMatch(player, default);
                server.DestroyMatch(match);
            });
            OnServer("dimension-out", 0, i => server.SetDimension(props[i], i + 1));
            OnServer("dimension-in", sum + 3 * size, i => server.SetDimension(props[i], 0));
            OnServer("hand-over", 0, i => server.SetNetOwner(props[i], player));
            OnServer("destroy", 0, i => server.Destroy(props[i]));

            Each("handshake", clientClock, size / EntitiesPerGuest, 0, _ => Join());
            Each("leave", clientClock, size / EntitiesPerGuest, 0, _ => Leave());
        }

        private void Listen(Client client)
        {
            void OnProp(ClientEventKind kind, Action<Entity> handler) => client.On(kind, e =>
            {
                if (e.ClassId == prop) handler(e.Entity);
            });
            OnProp(ClientEventKind.StreamIn, entity => Hear(client.Get(entity, pos)));
            OnProp(ClientEventKind.FieldChange, entity => Hear(client.Get(entity, pos)));
            OnProp(ClientEventKind.StreamOut, _ => Hear(0));
            OnProp(ClientEventKind.OwnerChange, _ => Hear(0));
            client.On(ClientEventKind.ItemAdd, e => Hear(client.Item(chest, items, e.Item)));
            client.On(ClientEventKind.ItemChange, e => Hear(client.Item(chest, items, e.Item)));
            client.On(ClientEventKind.ItemRemove, _ => Hear(0));
            client.On(ClientEventKind.MetaChange, e => Hear(e.Value!.Value.AsLong));
            client.On("hit", e => Hear(e.Args[0].AsLong));
        }

        private void Hear(long value) => (heard, total) = (heard + 1, total + value);

        private void Hear(Vector3 position) => Hear((long)MathF.Round(position.X * 100));

        private void Join()
        {
            HostInfo host = server.Host;
            clients.Add(Client.Connect(server.Schema, new() { Port = host.Port, Pin = host.Pin }));
        }

        private void Leave()
        {
            clients[^1].Dispose();
            clients.RemoveAt(clients.Count - 1);
        }

        private void RunFrame()
        {
            Thread.Sleep(FrameMilliseconds);
            serverClock.Start();
            server.Poll();
            server.Tick();
            serverClock.Stop();
            clientClock.Start();
            foreach (Client client in clients)
            {
                client.Poll();
                client.Tick();
            }
            clientClock.Stop();
        }

        /// <summary>Gives the nanoseconds until then.</summary>
        private (double Server, double Client) RunUntil(int count)
        {
            for (int frame = 0; heard < count && frame < FramesMax; ++frame) RunFrame();
            double perTick = 1e9 / Stopwatch.Frequency;
            var taken = (serverClock.ElapsedTicks * perTick, clientClock.ElapsedTicks * perTick);
            for (int frame = 0; frame < SettlingFrames; ++frame) RunFrame();
            return taken;
        }

        private void Step(string name, Stopwatch clock, int count, long sum, Action work)
        {
            heard = total = 0;
            serverClock.Reset();
            clientClock.Reset();
            clock.Start();
            work();
            clock.Stop();
            var (onServer, onClient) = RunUntil(count);
            Checks.True(heard == count && total == sum, $"{name}: heard {heard} that add up to {total}");
            Console.WriteLine(FormattableString.Invariant($"{name} {size} {count} {onServer} {onClient}"));
        }

        private void Each(string name, Stopwatch clock, int count, long sum, Action<int> call) =>
            Step(name, clock, count, sum, () =>
            {
                for (int i = 0; i < count; ++i) call(i);
            });

        private void OnServer(string name, long sum, Action<int> call) =>
            Each(name, serverClock, size, sum, call);

        private void OnClient(string name, long sum, Action<int> call) =>
            Each(name, clientClock, size, sum, call);

        private sealed class Body : IBody
        {
            public Vector3 Position { get; set; }
            public Quaternion Rotation { get; set; }

            public void OnEntityGone() { }
        }
    }
}
