import { setFlagsFromString } from 'node:v8';

/**
 * V8 counts buffers against the room that it leaves a heap to grow. Our heap is small and has many short-lived buffers,
 * so V8 would run a full collection for every 15 MB of input. With this much room, the young generation's collector
 * frees them first. The heap's limit still applies.
 */
export function leaveRoomForBuffers(): void {
  setFlagsFromString('--heap-growing-percent=300');
}
