#nullable enable
using System.Collections.Generic;
using Hosted;
using static Ambit.Tests.Checks;

namespace Ambit.Tests
{
    /// <summary>Two servers on a real NATS.</summary>
    internal static class ClusterTests
    {
        public static void APlayerMovesToAnotherServerWithWhatItCarries()
        {
            ListenConfig listen = Rig.AnyPort;
            listen.Cluster.Url = Rig.Variable("AMBIT_NATS");
            using Server there = Server.Listen(Classes.Schema, null, listen);
            using var rig = Rig.Joining(Server.Listen(Classes.Schema, null, listen)).Joined();
            Server here = rig.Server;
            var far = new List<string>();
            var taken = new List<Entity>();
            there.On(ServerEventKind.MatchStart, it => far.Add(it.Name));
            here.SetRemovalHook(taken.Add);
            rig.Until(() =>
            {
                there.Update(0.01);
                here.CreateMatch();
                return far.Count > 0;
            });

            Entity cart = here.Spawn(Cart.ClassId);
            here.Attach(cart, rig.Me);
            here.JoinMatch(rig.Me, here.FindMatch(far[0]));
            rig.Until(() =>
            {
                there.Update(0.01);
                return rig.Client.Info.Reconnects > 0 && rig.Client.Contains(rig.Me);
            });
            Same(taken, cart);
            Same(there.Players(), rig.Me);
            Equal(there.MatchEntities(there.FindMatch(far[0])).Count, 2);
            True(here.Players().Count == 0);
        }
    }
}
