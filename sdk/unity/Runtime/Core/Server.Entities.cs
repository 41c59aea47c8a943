#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using static Ambit.Native;

namespace Ambit
{
    // Entities, matches, who sees what, owners, seats and virtual entities.
    public sealed unsafe partial class Server
    {
        public int EntityCount
        {
            get
            {
                nuint count;
                Check(ambit_server_entity_count(Handle, &count));
                return (int)count;
            }
        }

        public Entity Spawn(ClassId classId, MatchId match = default)
        {
            Entity entity;
            Check(ambit_server_spawn(Handle, classId, match, &entity));
            return entity;
        }

        /// <summary>A player cannot be destroyed: kick it.</summary>
        public void Destroy(Entity entity) => Check(ambit_server_destroy_entity(Handle, entity));

        public override bool Contains(Entity entity)
        {
            byte exists;
            Check(ambit_server_exists(Handle, entity, &exists));
            return exists != 0;
        }

        /// <summary>Clients do not interpolate across the move.</summary>
        public void Teleport(Entity entity, Vector3 position) =>
            Check(ambit_server_teleport(Handle, entity, Axes.Out(position)));

        /// <summary>Says that its owner predicts it, for the fields' conditions.</summary>
        public void SetAutonomous(Entity entity, bool autonomous) =>
            Check(ambit_server_set_autonomous(Handle, entity, Flag(autonomous)));

        /// <summary>Shows a field with the custom condition to everyone, or hides it.</summary>
        public void SetVisible(Entity entity, FieldId field, bool visible) =>
            Check(ambit_server_set_visible(Handle, entity, field, Flag(visible)));

        /// <summary>Overrules that for one player; null removes the exception.</summary>
        public void SetVisibleTo(Entity entity, FieldId field, Entity player, bool? visible)
        {
            Visibility visibility = visible switch
            {
                true => Visibility.Shown,
                false => Visibility.Hidden,
                null => Visibility.AsForEveryone,
            };
            Check(ambit_server_set_visible_to(Handle, entity, field, player, visibility));
        }

        public MatchId CreateMatch()
        {
            MatchId match;
            Check(ambit_server_create_match(Handle, &match));
            return match;
        }

        /// <summary>A name means the same on every server of a cluster, and gives the match that
        /// has it, if one does. The settings are for the server that runs it.</summary>
        public MatchId CreateMatch(string name, Data settings = default)
        {
            using var scratch = Scratch.Rent();
            MatchId match;
            Check(ambit_server_open_match(Handle, scratch.Text(name), scratch.Pack(settings),
                &match));
            return match;
        }

        public MatchId FindMatch(string name)
        {
            using var scratch = Scratch.Rent();
            MatchId match;
            Check(ambit_server_find_match(Handle, scratch.Text(name), &match));
            return match;
        }

        /// <summary>Its players go back to the default match, and the rest is destroyed.</summary>
        public void DestroyMatch(MatchId match) => Check(ambit_server_destroy_match(Handle, match));

        public void JoinMatch(Entity player, MatchId match) =>
            Check(ambit_server_join_match(Handle, player, match));

        public List<Entity> MatchEntities(MatchId match, List<Entity>? into = null)
        {
            ambit_ids ids;
            return Ids(ambit_server_match_entities(Handle, match, &ids), &ids, into);
        }

        public void SetDimension(Entity entity, int dimension) =>
            Check(ambit_server_set_dimension(Handle, entity, dimension));

        /// <summary>How far away it is seen; 0 is the usual.</summary>
        public void SetStreamingDistance(Entity entity, float distance) =>
            Check(ambit_server_set_streaming_distance(Handle, entity, distance));

        public void SetAlwaysRelevant(Entity entity, bool always) =>
            Check(ambit_server_set_always_relevant(Handle, entity, Flag(always)));

        /// <summary>False withholds it from every client but a player's own.</summary>
        public void SetStreamed(Entity entity, bool streamed) =>
            Check(ambit_server_set_streamed(Handle, entity, Flag(streamed)));

        /// <summary>Replaces the other places that a player sees from; 8 at most.</summary>
        public void SetViewpoints(Entity player, ReadOnlySpan<Vector3> points,
            ReadOnlySpan<Entity> entities = default)
        {
            using var scratch = Scratch.Rent();
            int count = points.Length + entities.Length;
            ambit_viewpoint* all = scratch.Array<ambit_viewpoint>(count), next = all;
            foreach (Vector3 point in points) next++->point = Axes.Out(point);
            foreach (Entity entity in entities) next++->entity = entity;
            Check(ambit_server_set_viewpoints(Handle, player, all, (nuint)count));
        }

        public bool IsStreamed(Entity player, Entity entity)
        {
            byte streamed;
            Check(ambit_server_is_streamed(Handle, player, entity, &streamed));
            return streamed != 0;
        }

        public List<Entity> StreamedEntities(Entity player, List<Entity>? into = null)
        {
            ambit_ids ids;
            return Ids(ambit_server_streamed_entities(Handle, player, &ids), &ids, into);
        }

        /// <summary>Lets a player write its client-owned fields; none takes it back.</summary>
        public void SetNetOwner(Entity entity, Entity player, bool pin = false) =>
            Check(ambit_server_set_net_owner(Handle, entity, player, Flag(pin)));

        public void ResetNetOwner(Entity entity, bool disableMigration = false) =>
            Check(ambit_server_reset_net_owner(Handle, entity, Flag(disableMigration)));

        public void SetNetOwnershipDisabled(Entity player, bool disabled) =>
            Check(ambit_server_set_net_ownership_disabled(Handle, player, Flag(disabled)));

        public void SetIntoVehicle(Entity occupant, Entity vehicle, uint seat = DriverSeat) =>
            Check(ambit_server_set_into_vehicle(Handle, occupant, vehicle, seat));

        /// <summary>The offset turns with the parent.</summary>
        public void Attach(Entity child, Entity parent, Vector3 offset = default) =>
            Check(ambit_server_attach(Handle, child, parent, Axes.Out(offset)));

        /// <summary>Takes it from its seat or its parent.</summary>
        public void Detach(Entity child) => Check(ambit_server_detach(Handle, child));

        public List<Entity> Children(Entity parent, List<Entity>? into = null)
        {
            ambit_ids ids;
            return Ids(ambit_server_children(Handle, parent, &ids), &ids, into);
        }

        public GroupId CreateGroup()
        {
            GroupId group;
            Check(ambit_server_create_group(Handle, null, &group));
            return group;
        }

        public GroupId CreateGroup(uint maxEntitiesInStream, float maxStreamingDistance)
        {
            var info = new ambit_group_info
            {
                max_entities_in_stream = maxEntitiesInStream,
                max_streaming_distance = maxStreamingDistance,
            };
            GroupId group;
            Check(ambit_server_create_group(Handle, &info, &group));
            return group;
        }

        /// <summary>Destroys its members too.</summary>
        public void DestroyGroup(GroupId group) => Check(ambit_server_destroy_group(Handle, group));

        /// <summary>
        /// Without a class, it has the first that is virtual. A distance of 0 is its group's, and
        /// <paramref name="data"/> is a map of its first stream-synced metadata.
        /// </summary>
        public Entity CreateVirtualEntity(GroupId group, Vector3 position, Data data = default,
            ClassId? classId = null, float streamingDistance = 0, int dimension = 0,
            MatchId match = default)
        {
            using var scratch = Scratch.Rent();
            var options = new ambit_virtual_options
            {
                streaming_distance = streamingDistance,
                dimension = dimension,
                match = match,
                has_class = Flag(classId.HasValue),
                class_id = classId.GetValueOrDefault(),
                data = data.IsNull ? default : scratch.Pack(data),
            };
            ambit_vec3 at = Axes.Out(position);
            Entity entity;
            Check(ambit_server_create_virtual_entity(Handle, group, at, &options, &entity));
            return entity;
        }

        internal override bool Simulates(in EntityInfo entity, FieldInfo field) =>
            !field.ClientOwned || entity.NetOwner == Entity.None;

        private protected override Status ReadValue(Entity entity, FieldId field, Reading reading,
            ambit_value* value) => ambit_server_get(Handle, entity, field, value);

        private protected override Status ReadValues(Entity entity, FieldId field, Reading reading,
            ambit_values* values) => ambit_server_get_values(Handle, entity, field, values);

        private protected override Status ReadColumn(ambit_ids entities, FieldId field,
            ambit_column column, Status* results) =>
            ambit_server_read_column(Handle, entities, field, column, results);
    }
}
