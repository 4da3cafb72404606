/**
 * What the main thread tells the watchdog's. `beats` counts signs of life. `limit` is how many milliseconds may pass
 * without one, unless `handlerLimit` is set, for a handler that is known to be running. `excused` is set while the
 * embedded database has the thread.
 */
export const PULSE = { beats: 0, limit: 1, handlerLimit: 2, excused: 3 };

export const pulse = new Int32Array(new SharedArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT));
