import { ref, type Ref, watch } from 'vue'
import { formatSeconds } from '#presentation/numbers'
import type { Request } from '../../bridge/use-request'

/** A fit that is this young may finish before a newer one overtakes it, so that a drag keeps drawing. */
const GRACE_MILLISECONDS = 150
const SLOWEST_LIVE_SECONDS = 1
/** How long a fit may run before it counts as too slow without waiting for its end. */
const PATIENCE_MILLISECONDS = 4000

export interface LiveRefit {
  enabled: Ref<boolean>
  /** Why it turned itself off, if it did. */
  notice: Ref<string | null>
}

/** Refits whenever `wanted` changes to something other than null, for as long as fits are quick. */
export function useLiveRefit(
  wanted: () => unknown,
  request: Request<'fit.run'>,
  refit: () => Promise<unknown>
): LiveRefit {
  const enabled = ref(true)
  const notice = ref<string | null>(null)
  let startedAt = 0
  let waiting = 0
  let slowTimer = 0

  function launch(): void {
    clearTimeout(waiting)
    waiting = 0
    if (enabled.value && wanted() !== null) void refit()
  }

  watch([wanted, enabled], () => {
    if (!enabled.value || wanted() === null || waiting) return
    const grace = request.busy ? startedAt + GRACE_MILLISECONDS - performance.now() : 0
    if (grace > 0) waiting = window.setTimeout(launch, grace)
    else launch()
  })
  watch(enabled, (on) => on && (notice.value = null))

  function turnOff(): void {
    if (!enabled.value) return
    enabled.value = false
    notice.value = `Turned off while fits take over ${formatSeconds(SLOWEST_LIVE_SECONDS)}.`
  }

  watch(
    () => request.runs,
    () => {
      startedAt = performance.now()
      clearTimeout(slowTimer)
      slowTimer = window.setTimeout(() => request.busy && turnOff(), PATIENCE_MILLISECONDS)
    },
    { flush: 'sync' }
  )
  // Judged by the solver's own time, since a first request also waits for a process and its data.
  watch(
    () => request.value,
    (fitted) => {
      if (!fitted) return
      if (fitted.fitSeconds > SLOWEST_LIVE_SECONDS) turnOff()
      else if (notice.value && performance.now() - startedAt < 500 * SLOWEST_LIVE_SECONDS)
        enabled.value = true
    }
  )
  watch(
    () => request.busy,
    (busy) => !busy && waiting && launch()
  )

  return { enabled, notice }
}
