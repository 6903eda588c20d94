import { type Ref, ref, watch } from 'vue'
import { formatSeconds } from '#contract/wording'
import type { RequestStatus } from '../bridge/use-request'

/** A fit that is this young may finish before a newer one overtakes it, so that a drag keeps drawing. */
const GRACE_MILLISECONDS = 150
const SLOWEST_LIVE_SECONDS = 1.5

export interface LiveRefit {
  enabled: Ref<boolean>
  /** Why it turned itself off, if it did. */
  notice: Ref<string | null>
}

/** Refits whenever `wanted` changes to something other than null, for as long as fits are quick. */
export function useLiveRefit(
  wanted: () => unknown,
  request: RequestStatus,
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

  watch(
    () => request.runs,
    () => {
      startedAt = performance.now()
      clearTimeout(slowTimer)
      slowTimer = window.setTimeout(() => {
        if (!enabled.value || !request.busy) return
        enabled.value = false
        notice.value = `Turned off: these fits take over ${formatSeconds(SLOWEST_LIVE_SECONDS)}.`
      }, SLOWEST_LIVE_SECONDS * 1000)
    },
    { flush: 'sync' }
  )
  watch(
    () => request.busy,
    (busy) => !busy && waiting && launch()
  )

  return { enabled, notice }
}
