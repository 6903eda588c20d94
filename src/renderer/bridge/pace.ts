import { useTimeoutFn } from '@vueuse/core'
import { watch } from 'vue'
import type { RequestStatus } from './use-request'

/**
 * Calls `launch` whenever `wanted` gives an input. `wanted` must give undefined once that input has been asked for.
 * A run that is younger than `graceMilliseconds` may finish before a newer one overtakes it. Otherwise, during a
 * drag, every run would be cancelled and nothing would be drawn.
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
