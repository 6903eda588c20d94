import { useTimeoutFn } from '@vueuse/core'
import { onActivated, onDeactivated, onScopeDispose, ref, type Ref, shallowReactive, watch } from 'vue'
import type { Progress } from '#core/work'
import type { Failure } from '#contract/endpoint'
import type { EndpointName, Input, Output, Update } from '#contract/index'
import { failureOf, type Running, start } from './client'

export const SLOW_MILLISECONDS = 300

export interface RequestStatus {
  busy: boolean
  /** How many runs have started. */
  runs: number
  /** When the latest run started, by `performance.now()`. */
  startedAt: number
  /** Busy for long enough to show progress. */
  slow: boolean
  progress: Progress | null
  failure: Failure | null
  /** The user cancelled the latest run. */
  cancelled: boolean
  cancel(): void
  stop(): void
  retry(): void
}

export interface Request<Name extends EndpointName> extends RequestStatus {
  /** The last result. It stays until the next arrives. */
  value: Output<Name> | null
  /** Cancels the run before it. Gives undefined if this run fails, is cancelled or is overtaken. */
  run(input: Input<Name>): Promise<Output<Name> | undefined>
  /** The current run, which from now on only `cancel` cancels: it goes on if it is overtaken or cleared. */
  share(): Running<Output<Name>> | null
  /** Cancels, and forgets the result and any failure. */
  clear(): void
}

export interface RequestOptions<Name extends EndpointName> {
  onUpdate?: (update: Update<Name>) => void
  /** Hears each result that is not overtaken, those of `retry` too. */
  onResult?: (value: Output<Name>, input: Input<Name>) => void
}

/** One endpoint's latest run as reactive state. A late reply never overwrites a newer one. */
export function useRequest<Name extends EndpointName>(
  name: Name,
  options: RequestOptions<Name> = {}
): Request<Name> {
  let current: Running<Output<Name>> | null = null
  let shared: Running<Output<Name>> | null = null
  let last: { input: Input<Name> } | null = null
  let isDisposed = false
  const slowTimer = useTimeoutFn(() => (request.slow = true), SLOW_MILLISECONDS, { immediate: false })

  function settle(): void {
    current = null
    slowTimer.stop()
    Object.assign(request, { busy: false, slow: false, progress: null })
  }

  function abandon(): void {
    if (current !== shared) current?.cancel()
    settle()
  }

  async function run(input: Input<Name>): Promise<Output<Name> | undefined> {
    if (isDisposed) return undefined
    if (current !== shared) current?.cancel()
    if (!current) slowTimer.start()
    last = { input }
    const own: Running<Output<Name>> = start(name, input, {
      onProgress: (progress) => own === current && (request.progress = progress),
      onUpdate: (update) => own === current && options.onUpdate?.(update)
    })
    current = own
    request.startedAt = performance.now()
    Object.assign(request, { busy: true, runs: request.runs + 1, failure: null, cancelled: false })
    const outcome = await own.result.then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: failureOf(error) })
    )
    if (own !== current) return undefined
    settle()
    if ('failure' in outcome) {
      Object.assign(request, outcome.failure.code === 'cancelled' ? { cancelled: true } : outcome)
      return undefined
    }
    request.value = outcome.value
    options.onResult?.(outcome.value, input)
    return outcome.value
  }

  const request: Request<Name> = shallowReactive({
    value: null,
    busy: false,
    runs: 0,
    startedAt: 0,
    slow: false,
    progress: null,
    failure: null,
    cancelled: false,
    run,
    retry: () => void (last && run(last.input)),
    share: () => (shared = current),
    stop: () => current?.stop(),
    cancel() {
      request.cancelled = request.busy
      shared = null
      abandon()
    },
    clear() {
      abandon()
      Object.assign(request, { value: null, failure: null, cancelled: false })
    }
  })
  onScopeDispose(() => {
    isDisposed = true
    abandon()
  })
  return request
}

export interface QueryOptions<Name extends EndpointName> extends RequestOptions<Name> {
  /** For costly work: hiding it cancels a run, which starts afresh when it is shown again. */
  onlyOnShow?: boolean
  /** Asks nothing while this holds, and keeps its last result. */
  paused?: () => boolean
}

/** Runs whenever `input` changes, and clears when it is undefined. For stores; components use `useQuery`. */
export function useStandingQuery<Name extends EndpointName>(
  name: Name,
  input: () => Input<Name> | undefined,
  options: QueryOptions<Name> = {}
): Request<Name> {
  const request = useRequest(name, options)
  let asked: string | undefined
  watch(
    () => (options.paused?.() ? undefined : (JSON.stringify(input()) ?? '')),
    (key) => {
      if (key === undefined && options.onlyOnShow && request.busy) {
        request.cancel()
        asked = undefined
      }
      if (key === undefined || key === asked) return
      asked = key
      const value = input()
      if (value === undefined) request.clear()
      else void request.run(value)
    },
    { immediate: true }
  )
  return request
}

/** Whether the calling component's tab is hidden. */
export function useHidden(): Readonly<Ref<boolean>> {
  const hidden = ref(false)
  onActivated(() => (hidden.value = false))
  onDeactivated(() => (hidden.value = true))
  return hidden
}

/** A component's data: it follows `input`, but asks nothing while the component's tab is hidden. */
export function useQuery<Name extends EndpointName>(
  name: Name,
  input: () => Input<Name> | undefined,
  options: QueryOptions<Name> = {}
): Request<Name> {
  const hidden = useHidden()
  return useStandingQuery(name, input, { ...options, paused: () => hidden.value || !!options.paused?.() })
}
