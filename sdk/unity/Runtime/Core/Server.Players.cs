#nullable enable
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using static Ambit.Native;

namespace Ambit
{
    // Players: their admission, and the events and calls that go to them.
    public sealed unsafe partial class Server
    {
        /// <summary>Ends a connection request, and gives the new player.</summary>
        public Entity Accept(ConnectionId connection)
        {
            Entity player;
            Check(ambit_server_accept(Handle, connection, &player));
            return player;
        }

        public void Decline(ConnectionId connection, string reason)
        {
            using var scratch = Scratch.Rent();
            Check(ambit_server_decline(Handle, connection, scratch.Text(reason)));
        }

        /// <summary>Those of its verified token, as a map; null for a guest.</summary>
        public Data Claims(Entity player)
        {
            ambit_bytes claims;
            Check(ambit_server_claims(Handle, player, &claims));
            return Packing.Unpack(claims).GetValueOrDefault();
        }

        /// <summary>The same for a connection that waits to be accepted.</summary>
        public Data Claims(ConnectionId connection)
        {
            ambit_bytes claims;
            Check(ambit_server_request_claims(Handle, connection, &claims));
            return Packing.Unpack(claims).GetValueOrDefault();
        }

        /// <summary>Those who are away included.</summary>
        public List<Entity> Players(List<Entity>? into = null)
        {
            ambit_ids ids;
            return Ids(ambit_server_players(Handle, &ids), &ids, into);
        }

        /// <summary>Whether it is being kept for a client that has lost its connection.</summary>
        public bool IsAway(Entity player)
        {
            byte away;
            Check(ambit_server_is_away(Handle, player, &away));
            return away != 0;
        }

        public Entity PlayerOf(ConnectionId connection)
        {
            Entity player;
            Check(ambit_server_player_of(Handle, connection, &player));
            return player;
        }

        public ConnectionId ConnectionOf(Entity player)
        {
            ConnectionId connection;
            Check(ambit_server_connection_of(Handle, player, &connection));
            return connection;
        }

        public Peer PeerOf(ConnectionId connection)
        {
            ambit_peer peer;
            Check(ambit_server_host_peer(Handle, connection, &peer));
            return new(peer, Axes);
        }

        /// <summary>Of one player, or of the whole server.</summary>
        public Traffic TrafficOf(Entity player = Entity.None)
        {
            ambit_traffic traffic;
            Check(ambit_server_traffic(Handle, player, &traffic));
            return new(traffic, Axes);
        }

        public void Kick(Entity player, string reason)
        {
            using var scratch = Scratch.Rent();
            Check(ambit_server_kick(Handle, player, scratch.Text(reason)));
        }

        public void SetBudget(Entity player, uint bytesPerSecond) =>
            Check(ambit_server_set_budget(Handle, player, bytesPerSecond));

        public void Emit(Entity player, string name, in Args args = default,
            Delivery delivery = Delivery.Reliable)
        {
            using var scratch = Scratch.Rent();
            Check(ambit_server_emit(Handle, player, scratch.Text(name),
                scratch.Pack(args), delivery));
        }

        /// <summary>Skips players that have left.</summary>
        public void EmitTo(ReadOnlySpan<Entity> players, string name, in Args args = default,
            Delivery delivery = Delivery.Reliable)
        {
            using var scratch = Scratch.Rent();
            Check(ambit_server_emit_to(Handle, scratch.Ids(players), scratch.Text(name),
                scratch.Pack(args), delivery));
        }

        public void EmitAll(string name, in Args args = default,
            Delivery delivery = Delivery.Reliable)
        {
            using var scratch = Scratch.Rent();
            Check(ambit_server_emit_all(Handle, scratch.Text(name),
                scratch.Pack(args), delivery));
        }

        /// <summary>To every server of the cluster, this one included, and to no client.</summary>
        public void EmitCluster(string name, in Args args = default)
        {
            using var scratch = Scratch.Rent();
            Check(ambit_server_emit_cluster(Handle, scratch.Text(name), scratch.Pack(args)));
        }

        /// <summary>To those who stream the entity.</summary>
        public void EmitStreaming(Entity entity, string name, in Args args = default,
            Delivery delivery = Delivery.Reliable)
        {
            using var scratch = Scratch.Rent();
            Check(ambit_server_emit_streaming(Handle, entity, scratch.Text(name),
                scratch.Pack(args), delivery));
        }

        /// <summary>The task ends within a later poll or tick, so never block on it.</summary>
        public Task<Data> Call(Entity player, string name, in Args args = default,
            TimeSpan timeout = default)
        {
            using var scratch = Scratch.Rent();
            CallId call;
            Check(ambit_server_call(Handle, player, scratch.Text(name), scratch.Pack(args),
                Micros(timeout), &call));
            return Await(call);
        }
    }
}
