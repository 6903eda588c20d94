import { useTimeoutFn } from '@vueuse/core'
import { watch } from 'vue'
import type { RequestStatus } from './use-request'

/**
 * Throttles a request. Calls `launch` whenever `wanted` returns an input, so `wanted` must return undefined once that
 * input has been sent. A run is not replaced during its first `graceMilliseconds`. Without that delay, dragging a
 * slider would cancel every run and nothing would be drawn.
 */
export function paceRequests<Input>(
  request: RequestStatus,
  graceMilliseconds: number,
  wanted: () => Input | undefined,
  launch: (input: Input) => unknown
): void {
  const graceLeft = (): number => request.startedAt + graceMilliseconds - performance.now()
  const graceTimer = useTimeoutFn(launchIfDue, graceLeft, { immediate: false })

  function launchIfDue(): void {
    graceTimer.stop()
    const next = wanted()
    if (next === undefined) return
    if (request.busy && graceLeft() > 0) graceTimer.start()
    else launch(next)
  }
  watch([wanted, () => request.busy], launchIfDue, { immediate: true })
}
