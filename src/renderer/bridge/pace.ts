import { useTimeoutFn } from '@vueuse/core'
import { watch } from 'vue'
import type { RequestStatus } from './use-request'

/**
 * Calls `launch` whenever `wanted` gives something that has not been asked for yet. A run that is younger
 * than the grace may finish before a newer one overtakes it, so that a drag keeps drawing.
 */
export function pace<Wanted>(
  request: RequestStatus,
  graceMilliseconds: number,
  wanted: () => Wanted | undefined,
  launch: (wanted: Wanted) => unknown
): void {
  const graceLeft = (): number => request.startedAt + graceMilliseconds - performance.now()
  const waiting = useTimeoutFn(catchUp, graceLeft, { immediate: false })

  function catchUp(): void {
    waiting.stop()
    const next = wanted()
    if (next === undefined) return
    if (request.busy && graceLeft() > 0) waiting.start()
    else launch(next)
  }
  watch([wanted, () => request.busy], catchUp, { immediate: true })
}
