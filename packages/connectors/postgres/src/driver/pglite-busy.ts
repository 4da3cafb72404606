/** How many statements PGlite is running. They block the event loop, so a watchdog on another thread reads this. */
export const busyInPglite = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
