using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Waveloom
{
    /// <summary>Bytes that never move. They are not freed during a call that takes them, nor before those that point into them.</summary>
    internal sealed class Memory : SafeHandleZeroOrMinusOneIsInvalid
    {
        readonly Memory pointedInto;
        readonly long length;

        public Memory(long length, Memory pointedInto = null) : base(ownsHandle: true)
        {
            SetHandle(Marshal.AllocHGlobal((IntPtr)(this.length = Math.Max(length, 1))));
            GC.AddMemoryPressure(this.length);
            bool isHeld = false;
            pointedInto?.DangerousAddRef(ref isHeld);
            this.pointedInto = pointedInto;
        }

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(handle);
            GC.RemoveMemoryPressure(length);
            pointedInto?.DangerousRelease();
            return true;
        }
    }
}
