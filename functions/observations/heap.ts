import { setFlagsFromString } from 'node:v8';

/**
 * V8 counts buffers against the room that it leaves a heap to grow. Ours is small and its buffers are many and brief, so
 * it would run a full collection for every 15 MB of input, which took a third of tier 1's time. With this much room the
 * young generation's collector frees them first. The heap's limit still holds.
 */
export function leaveRoomForBuffers(): void {
  setFlagsFromString('--heap-growing-percent=300');
}
