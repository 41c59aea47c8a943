#nullable enable
using System;
using System.Linq;
using System.Numerics;
using Hosted;
using static Ambit.Tests.Checks;

namespace Ambit.Tests
{
    /// <summary>The world of a server that the test hosts.</summary>
    internal static class ServerTests
    {
        public static void FieldsRecordsAndItemsGoBothWays(UpAxis up)
        {
            using var rig = Rig.Hosting(up);
            var (server, client, me) = (rig.Server, rig.Client, rig.Me);
            Entity cart = server.Spawn(Cart.ClassId);
            server.Set(cart, Cart.Pos, new(1, 2, 3));
            server.Set(cart, Cart.Lock, new() { Shut = true, Owner = "ö" });
            Equal(server.Get(cart, Cart.Pos.Raw), up == UpAxis.Y ? new(1, 2, -3) : new(1, 3, 2));
            Fails(Status.OutOfRange, () => server.Set(cart, Cart.Load, 101));
            Near(client.Get(rig.Streamed(cart), Cart.Pos), new(1, 2, 3));
            Equal(client.Get(cart, Cart.Lock), server.Get(cart, Cart.Lock));
            Equal(client.Get(cart, Cart.Lock).Owner, "ö");

            var shield = new Player.BagValue { Kind = Player.BagKindValue.Shield, Found = new(1, 2, 3) };
            ItemId item = client.AddItem(me, Player.Bag, shield);
            rig.Until(() => client.Items(me, Player.Bag).Contains(item));
            Equal(server.Item(me, Player.Bag, item), shield);
            Equal(server.Item(me, Player.Bag.Raw, item).Found, server.Get(cart, Cart.Pos.Raw));
            server.SetItem(me, Player.Bag, item, default);
            rig.Until(() => client.Item(me, Player.Bag, item).Kind == Player.BagKindValue.Sword);
            server.RemoveItem(me, Player.Bag, item);
            rig.Until(() => client.Items(me, Player.Bag).Count == 0);

            server.Set(me, Player.Secret, 42);
            server.SetVisibleTo(me, Player.Secret, me, true);
            rig.Until(() => client.Get(me, Player.Secret) == 42);
            server.SetVisibleTo(me, Player.Secret, me, null);
            rig.Until(() => client.Get(me, Player.Secret) == 0);
        }

        public static void EachRowOfABulkCallStandsAlone(UpAxis up)
        {
            using Server server = Server.Listen(Classes.Schema, new() { UpAxis = up }, Rig.AnyPort);
            Entity[] carts = { server.Spawn(Cart.ClassId), (Entity)999, server.Spawn(Cart.ClassId) };
            var results = new Status[3];
            server.SetMany(carts, Cart.Pos, new Vector3[] { new(1, 2, 3), default, new(4, 5, 6) }, results);
            Same(results, Status.Ok, Status.UnknownEntity, Status.Ok);
            Equal(server.Get(carts[2], Cart.Pos), new(4, 5, 6));
            Vector3[] read = { default, new(7, 8, 9), default };
            Fails(Status.UnknownEntity, () => server.GetMany(carts, Cart.Pos, read));
            Same(read, new(1, 2, 3), new(7, 8, 9), new(4, 5, 6));

            bool[] lit = { false, false, true };
            server.SetMany(carts, Cart.Lit, lit, results);
            lit[2] = false;
            server.GetMany(carts, Cart.Lit, lit, results);
            Same(lit, false, false, true);
            Fails(Status.BadArgument, () => server.GetMany(carts, Cart.Lit, new bool[2]));
            Fails(Status.WrongType, () => server.GetMany(carts, Cart.Lock, new Cart.LockValue[3]));
            Fails(Status.WrongType, () =>
                server.GetMany(carts, new Field<bool>(Cart.Pos, Codecs.Bool), lit, results));
        }

        public static void OwnersSeatsDimensionsAndMatches(UpAxis up)
        {
            using var rig = Rig.Hosting(up);
            var (server, client, me) = (rig.Server, rig.Client, rig.Me);
            Entity cart = server.Spawn(Cart.ClassId), trailer = server.Spawn(Cart.ClassId);
            server.SetNetOwner(cart, me);
            server.SetIntoVehicle(me, cart);
            server.Set(cart, Cart.Rot, Quaternion.CreateFromAxisAngle(Vector3.UnitY, MathF.PI / 2));
            server.Attach(trailer, cart, new(0, 1, -4));
            rig.Until(() => client.Owns(cart) && client.Occupant(cart) == me);
            Same(server.Children(cart), me, trailer);
            Near(server.Get(trailer, Cart.Pos), new(-4, 1, 0));

            server.Detach(me);
            server.SetDimension(me, -3);
            rig.Until(() => !client.Contains(cart) && client.InfoOf(me).Dimension == -3);
            MatchId match = server.CreateMatch("duel", 5);
            True(server.CreateMatch() != server.FindMatch("duel"));
            var news = rig.Record(ServerEventKind.ClusterEvent);
            server.EmitCluster("news");
            server.JoinMatch(me, match);
            rig.Until(() => news.Count == 1 && news[0].Name == "news");
            rig.Until(() => client.Info.Match == match);
            Same(server.MatchEntities(match), me);
            Same(server.EntitiesInDimension(new(-3, match)), me);
        }

        public static void QueriesAndColshapesTakeUnitysSpace(UpAxis up)
        {
            using Server server = Server.Listen(Classes.Schema, new() { UpAxis = up }, Rig.AnyPort);
            Vector3 at = new(10, 20, 30);
            Entity cart = server.Spawn(Cart.ClassId), other = server.Spawn(Cart.ClassId);
            server.Teleport(cart, at);
            Same(server.EntitiesInRange(new(10, 0, 30), 1), cart);
            Same(server.EntitiesInRange(at, 1, new(types: EntityTypes.Player)));
            Same(server.ClosestEntities(new(0, 0, 20), 0, 2), cart, other);
            ColshapeId[] shapes =
            {
                server.CreateSphere(at, 1), server.CreateCylinder(new(10, 19, 30), 1, 2),
                server.CreateCircle(new(10, 30), 1), server.CreateRectangle(new(9, 29), new(11, 31)),
                server.CreateCuboid(at - Vector3.One, at + Vector3.One),
                server.CreatePolygon(19, 21, new Vector2[] { new(9, 29), new(12, 29), new(9, 32) }),
            };
            int entered = 0;
            server.On(ServerEventKind.ColshapeEnter, _ => ++entered);
            server.Tick();
            Equal(entered, shapes.Length);
            True(shapes.All(shape => server.IsIn(shape, cart) && server.IsIn(shape, at)));
            True(!shapes.Any(shape => server.IsIn(shape, new Vector3(10, 20, -30))));
        }

        public static void MetadataVirtualEntitiesAndViewpoints(UpAxis up)
        {
            using var rig = Rig.Hosting(up);
            var (server, client) = (rig.Server, rig.Client);
            var changes = rig.Record(ClientEventKind.MetaChange);
            server.SetMeta(Entity.None, Meta.Synced, Data.Map(("rain", 0.5), ("nothing", default)));
            rig.Until(() => changes.Count == 2);
            Same(client.MetaKeys(Entity.None, Meta.Synced), "nothing", "rain");
            Equal(client.GetMeta(Entity.None, Meta.Synced, "nothing"), default(Data));
            True(server.DeleteMeta(Entity.None, Meta.Synced, "rain"));
            rig.Until(() => changes.Count == 3);
            True(changes[2] is { Name: "rain", Value: null, OldValue: { AsDouble: 0.5 } });
            True(client.GetMeta(Entity.None, Meta.Synced, "rain") is null);

            GroupId group = server.CreateGroup(4, 50);
            Vector3 far = new(0, 5, 900);
            Entity marker = server.CreateVirtualEntity(group, far, Data.Map(("name", "shop")));
            server.SetViewpoints(rig.Me, new[] { far });
            Near(client.Get(rig.Streamed(marker), Marker.Pos), far);
            Equal(client.GetMeta(marker, Meta.StreamSynced, "name"), (Data)"shop");
            Same(client.StreamedMembers(group), marker);
            Equal(client.InfoOf(client.VirtualInfoOf(marker).Group).MaxEntitiesInStream, 4u);
        }

        public static void StepsPredictExactlyAndRaysHit(UpAxis up)
        {
            using var rig = Rig.Hosting(up);
            var (server, client, me) = (rig.Server, rig.Client, rig.Me);
            Viewing viewing = default;
            server.OnStep = client.OnStep = step =>
            {
                float aim = step.Get(Player.Aim) + (step.Input(Player.Input.Turn) * step.Seconds);
                var facing = Quaternion.CreateFromAxisAngle(Vector3.UnitY, aim * MathF.PI / 180);
                Vector3 stride = Vector3.Transform(step.Input(Player.Input.Move), facing) * step.Seconds;
                step.Set(Player.Aim, aim);
                step.Set(Player.Pos, step.Get(Player.Pos) + stride);
            };
            server.OnStep += step => viewing = step.Viewing;
            Entity cart = server.Spawn(Cart.ClassId);
            server.Teleport(cart, new(0, 2, 10));
            client.SetInput(Player.Input.Move, Vector3.UnitZ);
            client.SetInput(Player.Input.Turn, 7);
            rig.Until(() => client.Confirmed(me, Player.Aim) > 1);
            rig.Until(() =>
            {
                ulong before = client.Info.Corrections;
                rig.Ticks(15);
                return client.Info.Corrections == before;
            });
            True(server.Get(me, Player.Pos) is { X: >= 0, Y: 0, Z: > 0.3f });

            Hit hit = server.Raycast(viewing, new(0, 2, 0), Vector3.UnitZ, 100).Single();
            Equal(hit.Entity, cart);
            Near(hit.Point, new(0, 2, 9));
            Near(server.Seen(viewing, cart, Cart.Pos), new(0, 2, 10));
            Same(server.SeenInRange(viewing, new(0, 2, 12), 1.5f), cart);
        }

        public static void BodiesMoveWhatTheirEndSimulates(UpAxis up)
        {
            using var rig = Rig.Hosting(up);
            var (server, client, me) = (rig.Server, rig.Client, rig.Me);
            Body onServer = new(), onClient = new();
            server.Bodies.Add(me, onServer);
            client.Bodies.Add(me, onClient);
            Fails(Status.NotAllowed, () => client.Bodies.Add(me, new Body()));

            // The server has the position, and the client the yaw, which leaves its body's pitch alone.
            var pitched = Quaternion.CreateFromYawPitchRoll(MathF.PI / 2, 0.5f, 0);
            (onServer.Position, onClient.Rotation) = (new(1, 2, 3), pitched);
            var level = Quaternion.CreateFromYawPitchRoll(MathF.PI / 2, 0, 0);
            rig.Until(() => IsNear(onClient.Position, new(1, 2, 3)) && IsNear(onServer.Rotation, level));
            Near(server.Get(me, Player.Yaw), 90);
            Equal(onClient.Rotation, pitched);

            onServer.Position = new(9, 9, 9);
            server.Teleport(me, new(4, 5, 6));
            server.Tick();
            Equal(onServer.Position, new(4, 5, 6));
            onServer.Position = new(1e9f, 0, 0);
            server.Tick();
            server.Tick();
            Equal(((AmbitException)rig.Errors.Single()).Status, Status.OutOfRange);
            rig.Errors.Clear();
            Equal(onServer.Position, new(4, 5, 6));
            server.Kick(me, "done");
            rig.Until(() => onServer.IsGone && onClient.IsGone);
        }

        public static void ABodyThatItsEndDoesNotSimulateIsPutBack()
        {
            using var rig = Rig.Hosting();
            Body onServer = new(), onClient = new();
            rig.Server.Bodies.Add(rig.Me, onServer);
            rig.Client.Bodies.Add(rig.Me, onClient);
            onClient.Position = new(1, 2, 3);
            onServer.Rotation = Quaternion.CreateFromYawPitchRoll(1, 0, 0);
            rig.Client.Tick();
            rig.Server.Tick();
            Near(onClient.Position, Vector3.Zero);
            Near(onServer.Rotation, Quaternion.Identity);
        }

        public static void TicksFollowTheTimeAndNotTheFrames()
        {
            using Server server = Server.Listen(Classes.Schema, new() { TickRate = 30 }, Rig.AnyPort);
            int ticks = 0;
            server.OnTick = () => ++ticks;
            Fails(Status.BadArgument, () => server.Update(double.NaN));
            for (int frame = 0; frame < 145; ++frame) server.Update(1.0 / 144);
            Equal(ticks, 30);
            server.Update(3600);
            Equal(ticks, 38);
        }

        public static void SavingKeepsReferencesByTheGamesKeys()
        {
            using var rig = Rig.Hosting();
            var (server, me) = (rig.Server, rig.Me);
            Entity cart = server.Spawn(Cart.ClassId);
            server.Set(cart, Cart.Load, 5);
            server.Set(me, Player.Friend, cart);
            Data saved = server.Export(me, _ => Data.List("cart", 1));
            Throws<FormatException>(() => server.Export(me, _ => throw new FormatException()));

            Entity copy = server.SpawnImported(Data.FromMessagePack(server.Export(cart).ToMessagePack()));
            Equal(server.Get(copy, Cart.Load), 5);
            Throws<FormatException>(() => server.Import(me, saved, _ => throw new FormatException()));
            Equal(server.Get(me, Player.Friend), cart);
            server.Import(me, saved, key => key == Data.List("cart", 1) ? copy : Entity.None);
            Equal(server.Get(me, Player.Friend), copy);
        }

        public static void SettingsComeFromFilesAndFromCode()
        {
            SettingsInfo settings = Server.LoadSettings("tests/engines");
            Equal((settings.Server.StreamingDistance, settings.Listen.Port), (100f, (ushort)0));
            (settings.Listen.StateDir, settings.Server.Spawn) = ("", new(1, 2, 3));
            using var rig = Rig.Joining(Server.Listen(settings.Schema, settings.Server, settings.Listen));
            Equal(rig.Server.Get(rig.Joined().Me, World.Player.Pos.Raw), new(1, 3, 2));

            ServerConfig config = rig.Server.GetConfig();
            config.StreamingDistance = 50;
            rig.Server.Reconfigure(config);
            Equal(rig.Server.GetConfig().StreamingDistance, 50);
            Fails(Status.BadConfig, () => Server.Listen(settings.Schema, new() { TickRate = 0 }, Rig.AnyPort));
        }
    }
}
