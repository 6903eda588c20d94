import { useTimeoutFn } from '@vueuse/core'
import { ref, type Ref, watch } from 'vue'
import { formatSeconds } from '#presentation/numbers'
import { pace } from '../bridge/pace'
import type { Request } from '../bridge/use-request'

const GRACE_MILLISECONDS = 150
const SLOWEST_LIVE_SECONDS = 1
/** How long a fit may run before it counts as too slow without waiting for its end. */
const PATIENCE_MILLISECONDS = 4000

export interface LiveRefit {
  enabled: Ref<boolean>
  /** Why it turned itself off, if it did. */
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
  pace(request, GRACE_MILLISECONDS, () => (enabled.value ? wanted() : undefined), refit)
  watch(enabled, (on) => on && (notice.value = null))

  function turnOff(): void {
    if (!enabled.value) return
    enabled.value = false
    notice.value = `Turned off while fits take over ${formatSeconds(SLOWEST_LIVE_SECONDS)}.`
  }

  const patience = useTimeoutFn(() => request.busy && turnOff(), PATIENCE_MILLISECONDS, { immediate: false })
  watch(
    () => request.runs,
    () => patience.start()
  )
  // Judged by the solver's own time, since a first request also waits for a process and its data.
  watch(
    () => request.value,
    (fitted) => {
      if (!fitted) return
      if (fitted.fitSeconds > SLOWEST_LIVE_SECONDS) turnOff()
      else if (notice.value && performance.now() - request.startedAt < 500 * SLOWEST_LIVE_SECONDS)
        enabled.value = true
    }
  )

  return { enabled, notice }
}
