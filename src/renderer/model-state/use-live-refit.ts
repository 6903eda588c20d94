import { useTimeoutFn } from '@vueuse/core'
import { ref, type Ref, watch } from 'vue'
import { formatSeconds } from '#presentation/numbers'
import { paceRequests } from '../bridge/pace'
import type { Request } from '../bridge/use-request'

/** A running fit gets this long to finish before a newer fit replaces it. */
const GRACE_MILLISECONDS = 150
/** Live refitting turns itself off after a fit that takes longer than this. */
const MAX_LIVE_SECONDS = 1
/** Live refitting turns itself on again after a request that takes less than this. */
const QUICK_FIT_MILLISECONDS = 500
/** Live refitting also turns itself off if a fit is still running after this long. */
const MAX_WAIT_MILLISECONDS = 4000

export interface LiveRefit {
  enabled: Ref<boolean>
  /** The message that explains why live refitting turned itself off, or null. */
  notice: Ref<string | null>
}

/** Refits whenever `wanted` changes to something other than undefined, for as long as fits are quick. */
export function useLiveRefit(
  wanted: () => unknown,
  request: Request<'fit.run'>,
  refit: () => Promise<unknown>
): LiveRefit {
  const enabled = ref(true)
  const notice = ref<string | null>(null)
  paceRequests(request, GRACE_MILLISECONDS, () => (enabled.value ? wanted() : undefined), refit)
  watch(enabled, (isEnabled) => {
    if (isEnabled) notice.value = null
  })

  function turnOff(): void {
    if (!enabled.value) return
    enabled.value = false
    notice.value = `Press Fit after a change: fits take more than ${formatSeconds(MAX_LIVE_SECONDS)}.`
  }

  function turnOffIfStillFitting(): void {
    if (request.busy) turnOff()
  }

  const waitTimer = useTimeoutFn(turnOffIfStillFitting, MAX_WAIT_MILLISECONDS, { immediate: false })
  watch(
    () => request.runs,
    () => waitTimer.start()
  )
  // Use the solver's time to decide whether a fit is slow. The first request also includes starting a process and
  // loading the data.
  watch(
    () => request.value,
    (fitted) => {
      if (!fitted) return
      const turnedItselfOff = notice.value !== null
      const wasQuick = performance.now() - request.startedAt < QUICK_FIT_MILLISECONDS
      if (fitted.fitSeconds > MAX_LIVE_SECONDS) turnOff()
      else if (turnedItselfOff && wasQuick) enabled.value = true
    }
  )

  return { enabled, notice }
}
