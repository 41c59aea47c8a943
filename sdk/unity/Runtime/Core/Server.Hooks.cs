#nullable enable
using System;
using System.Runtime.InteropServices;
using static Ambit.Native;

namespace Ambit
{
    /// <summary>False vetoes the field, and the sender is corrected.</summary>
    public delegate bool VetoHook(ProposedChange change);

    /// <summary>One field of a client's update, which has passed every other check.</summary>
    public readonly ref struct ProposedChange
    {
        private readonly ambit_values values;
        private readonly Axes axes;

        internal ProposedChange(Entity player, Entity entity, FieldId field, ambit_values values,
            Axes axes)
        {
            (Player, Entity, Field) = (player, entity, field);
            (this.values, this.axes) = (values, axes);
        }

        public Entity Player { get; }
        public Entity Entity { get; }
        public FieldId Field { get; }

        /// <summary>Whether it is to this field, and if so the new value.</summary>
        public bool Is<T>(Field<T> field, out T value)
        {
            value = field.Id == Field ? field.Read(values, axes) : default!;
            return field.Id == Field;
        }
    }

    /// <summary>IL2CPP needs it on what native code calls, and knows it by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) => Signature = signature;

        public Type Signature { get; }
    }

    // Hooks. No exception may leave a callback, since native code is below it.
    public sealed unsafe partial class Server
    {
        private static readonly ambit_veto_hook VetoCallback = CallVetoHook;
        private static readonly ambit_leave_hook LeaveCallback = CallLeaveHook;
        private static readonly ambit_leave_hook RemovalCallback = CallRemovalHook;

        private GCHandle self;
        private VetoHook? vetoHook;
        private Action<Entity>? leaveHook;
        private Action<Entity>? removalHook;

        private void* Self => (void*)(IntPtr)(self.IsAllocated ? self : self = GCHandle.Alloc(this));

        /// <summary>
        /// It is asked about each field that a client changes, collections apart. An exception is a
        /// veto. Null removes it.
        /// </summary>
        public void SetVetoHook(VetoHook? hook)
        {
            nint address = hook is null ? default : Marshal.GetFunctionPointerForDelegate(VetoCallback);
            Check(ambit_server_set_veto_hook(Handle, address, Self));
            vetoHook = hook;
        }

        /// <summary>
        /// It is called just before a player goes, for whatever reason, while the player can still be
        /// read and saved. It cannot change the server. Null removes it.
        /// </summary>
        public void SetLeaveHook(Action<Entity>? hook)
        {
            nint address = hook is null ? default : Marshal.GetFunctionPointerForDelegate(LeaveCallback);
            Check(ambit_server_set_leave_hook(Handle, address, Self));
            leaveHook = hook;
        }

        /// <summary>The same for any other entity that a cluster takes away, with its player or its match.</summary>
        public void SetRemovalHook(Action<Entity>? hook)
        {
            nint address = hook is null ? default : Marshal.GetFunctionPointerForDelegate(RemovalCallback);
            Check(ambit_server_set_removal_hook(Handle, address, Self));
            removalHook = hook;
        }

        private protected override void Release()
        {
            if (self.IsAllocated) self.Free();
            base.Release();
        }

        private static T Target<T>(void* user) => (T)GCHandle.FromIntPtr((IntPtr)user).Target;

        [MonoPInvokeCallback(typeof(ambit_veto_hook))]
        private static byte CallVetoHook(void* user, Entity player, Entity entity, FieldId field,
            ambit_values values)
        {
            Server server = Target<Server>(user);
            try
            {
                return Flag(server.vetoHook!(new(player, entity, field, values, server.Axes)));
            }
            catch (Exception error)
            {
                server.OnError(error);
                return Flag(false);
            }
        }

        [MonoPInvokeCallback(typeof(ambit_leave_hook))]
        private static void CallLeaveHook(void* user, Entity player)
        {
            Server server = Target<Server>(user);
            server.Tell(server.leaveHook!, player);
        }

        [MonoPInvokeCallback(typeof(ambit_leave_hook))]
        private static void CallRemovalHook(void* user, Entity entity)
        {
            Server server = Target<Server>(user);
            server.Tell(server.removalHook!, entity);
        }

        private void Tell(Action<Entity> hook, Entity going)
        {
            try
            {
                hook(going);
            }
            catch (Exception error)
            {
                OnError(error);
            }
        }
    }
}
