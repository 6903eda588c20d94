// Reactive wrappers around requests to the main process. `useRequest` runs when it is called, and `useQuery` runs
// whenever its input changes.
import { useTimeoutFn } from '@vueuse/core'
import {
  computed,
  onActivated,
  onDeactivated,
  onScopeDispose,
  reactive,
  ref,
  type Ref,
  shallowReactive,
  shallowRef,
  toRefs,
  watch
} from 'vue'
import type { Progress } from '#core/work'
import type { Failure } from '#contract/endpoint'
import type { EndpointName, Input, Output, Update } from '#contract/index'
import { failureOf, type RunningRequest, start } from './client'
import { type AboutModel, modelKeyOf } from './model-key'

/** Work that takes longer than this shows its progress and a Cancel button. */
export const SLOW_MILLISECONDS = 300

export interface RequestStatus {
  busy: boolean
  /** How many runs have started. */
  runs: number
  /** When the latest run started, by `performance.now()`. */
  startedAt: number
  /** True once the request has been busy for `SLOW_MILLISECONDS`. */
  slow: boolean
  progress: Progress | null
  failure: Failure | null
  /** True if the user cancelled the latest run. */
  cancelled: boolean
  cancel(): void
  stop(): void
  retry(): void
}

export interface Request<Name extends EndpointName> extends RequestStatus {
  /** The last result. It stays until the next arrives. */
  value: Output<Name> | null
  /**
   * Starts a run and cancels the previous one. Resolves to undefined if this run fails, is cancelled or is replaced
   * by a newer run.
   */
  run(input: Input<Name>): Promise<Output<Name> | undefined>
  /**
   * Returns the current run so that other code can await it. A shared run is not cancelled by a newer run or by
   * `clear`, only by `cancel`.
   */
  share(): RunningRequest<Output<Name>> | null
  /** Cancels the current run, and forgets the result and any failure. */
  clear(): void
}

export interface RequestOptions<Name extends EndpointName> {
  onUpdate?: (update: Update<Name>) => void
  /** Receives the result of each run that was not replaced by a newer one, including runs started by `retry`. */
  onResult?: (value: Output<Name>, input: Input<Name>) => void
}

/** Holds one endpoint's latest run as reactive state. A late reply never overwrites a newer one. */
export function useRequest<Name extends EndpointName>(
  name: Name,
  options: RequestOptions<Name> = {}
): Request<Name> {
  let currentRun: RunningRequest<Output<Name>> | null = null
  let sharedRun: RunningRequest<Output<Name>> | null = null
  /** The input is wrapped, since null is itself a valid input. */
  let lastCall: { input: Input<Name> } | null = null
  let isDisposed = false
  const slowTimer = useTimeoutFn(() => (request.slow = true), SLOW_MILLISECONDS, { immediate: false })

  function markIdle(): void {
    currentRun = null
    slowTimer.stop()
    Object.assign(request, { busy: false, slow: false, progress: null })
  }

  function cancelUnlessShared(): void {
    if (currentRun !== sharedRun) currentRun?.cancel()
  }

  function abandon(): void {
    cancelUnlessShared()
    markIdle()
  }

  async function run(input: Input<Name>): Promise<Output<Name> | undefined> {
    if (isDisposed) return undefined
    cancelUnlessShared()
    // A run that replaces another keeps the running timer, because the user is already waiting.
    if (!currentRun) slowTimer.start()
    lastCall = { input }
    const thisRun: RunningRequest<Output<Name>> = start(name, input, {
      onProgress(progress) {
        if (thisRun === currentRun) request.progress = progress
      },
      onUpdate(update) {
        if (thisRun === currentRun) options.onUpdate?.(update)
      }
    })
    currentRun = thisRun
    request.startedAt = performance.now()
    Object.assign(request, { busy: true, runs: request.runs + 1, failure: null, cancelled: false })
    const outcome = await thisRun.result.then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: failureOf(error) })
    )
    if (thisRun !== currentRun) return undefined
    markIdle()
    if ('failure' in outcome) {
      if (outcome.failure.code === 'cancelled') request.cancelled = true
      else request.failure = outcome.failure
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
    retry() {
      if (lastCall) void run(lastCall.input)
    },
    share() {
      sharedRun = currentRun
      return sharedRun
    },
    stop: () => currentRun?.stop(),
    cancel() {
      request.cancelled = request.busy
      sharedRun = null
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

/**
 * A result and the input that produced it. Components take their titles from `asked`, so that titles always match the
 * result.
 */
export interface Answer<Name extends EndpointName> {
  asked: Input<Name>
  value: Output<Name>
}

/**
 * A request that runs again whenever its input changes. The old result normally stays until the next one arrives. If
 * the input contains a model id, two stricter rules apply. The result, partial result and failure are hidden as soon
 * as the input refers to another model. The old result is also dropped if the run for a new input fails or is
 * cancelled.
 */
export interface Query<Name extends EndpointName> extends RequestStatus {
  readonly answer: Answer<Name> | null
  /** Shorthand for `answer.value`. */
  readonly value: Output<Name> | null
  /** The latest partial result of an unfinished run. */
  readonly update: Update<Name> | null
  /**
   * The previous model's answer, available while the current model's answer is loading. A component that shows it
   * must mark it as outdated and disable its buttons.
   */
  readonly earlier: Answer<Name> | null
}

interface RerunOptions {
  /**
   * Set this for expensive work. The run is then cancelled when the component is hidden, and restarted when it is
   * shown again.
   */
  cancelWhenHidden?: boolean
  /** The query sends no request while this is true. */
  paused?: () => boolean
  /**
   * Overrides the key that identifies the model, which is normally its id. Models may share a key only if the same
   * result is valid for all of them.
   */
  modelKey?: () => string
}

/** A query about a model accepts no listeners, because a listener could keep a result after the model has changed. */
export type QueryOptions<Name extends EndpointName> = RerunOptions &
  (Input<Name> extends AboutModel ? { onUpdate?: never; onResult?: never } : RequestOptions<Name>)

/** What identifies a run: its whole input as JSON, and the models that the input names. */
interface RunKey {
  inputKey: string
  modelKey: string | null
}

/** Runs whenever `input` changes, and clears when it is undefined. Stores use this, and components use `useQuery`. */
export function useStoreQuery<Name extends EndpointName>(
  name: Name,
  input: () => Input<Name> | undefined,
  queryOptions?: QueryOptions<Name>
): Query<Name> {
  const options: RerunOptions & RequestOptions<Name> = queryOptions ?? {}
  const wantedModelKey = computed(() => options.modelKey?.() ?? modelKeyOf(input()))
  const runKey = shallowRef<RunKey | null>(null)
  const latest = shallowRef<{ runKey: RunKey; answer: Answer<Name> } | null>(null)
  const update = shallowRef<Update<Name> | null>(null)
  /** The latest answer about a model. Unlike `latest`, it is kept while the input is undefined. */
  const latestModelAnswer = shallowRef<Answer<Name> | null>(null)

  const request = useRequest(name, {
    onUpdate(partial) {
      update.value = partial
      options.onUpdate?.(partial)
    },
    onResult(value, asked) {
      if (!runKey.value) return
      latest.value = { runKey: runKey.value, answer: { asked, value } }
      latestModelAnswer.value = runKey.value.modelKey === null ? null : latest.value.answer
      update.value = null
      options.onResult?.(value, asked)
    }
  })

  function runOrClear(inputKey: string): void {
    const wanted = input()
    update.value = null
    runKey.value = { inputKey, modelKey: wantedModelKey.value }
    if (wanted === undefined) {
      latest.value = null
      request.clear()
    } else {
      void request.run(wanted)
    }
  }

  let lastInputKey: string | undefined
  watch(
    () => (options.paused?.() ? undefined : (JSON.stringify(input()) ?? '')),
    (inputKey) => {
      const isPaused = inputKey === undefined
      if (isPaused && options.cancelWhenHidden && request.busy) {
        request.cancel()
        lastInputKey = undefined
      }
      if (isPaused || inputKey === lastInputKey) return
      lastInputKey = inputKey
      runOrClear(inputKey)
    },
    { immediate: true }
  )

  // If a run about a model fails or is cancelled, drop the result of any earlier input, which could be mistaken for
  // the result of this run.
  watch(
    () => request.cancelled || request.failure !== null,
    (endedWithoutResult) => {
      if (!endedWithoutResult || !runKey.value?.modelKey) return
      latestModelAnswer.value = null
      if (latest.value?.runKey.inputKey !== runKey.value?.inputKey) latest.value = null
    },
    { flush: 'sync' }
  )

  const isForWantedModel = (key: RunKey | null): boolean =>
    !key?.modelKey || key.modelKey === wantedModelKey.value
  const answer = computed(() =>
    latest.value && isForWantedModel(latest.value.runKey) ? latest.value.answer : null
  )
  return reactive({
    ...toRefs(request),
    answer,
    value: computed(() => answer.value?.value ?? null),
    update: computed(() => (isForWantedModel(runKey.value) ? update.value : null)),
    earlier: computed(() => (answer.value ? null : latestModelAnswer.value)),
    failure: computed(() => (isForWantedModel(runKey.value) ? request.failure : null)),
    cancelled: computed(() => isForWantedModel(runKey.value) && request.cancelled)
  }) as Query<Name>
}

/** Whether the calling component's tab is hidden. */
export function useHidden(): Readonly<Ref<boolean>> {
  const hidden = ref(false)
  onActivated(() => (hidden.value = false))
  onDeactivated(() => (hidden.value = true))
  return hidden
}

/** Gets a component's data. The query follows `input`, but sends no request while the component's tab is hidden. */
export function useQuery<Name extends EndpointName>(
  name: Name,
  input: () => Input<Name> | undefined,
  options?: QueryOptions<Name>
): Query<Name> {
  const hidden = useHidden()
  const paused = (): boolean => hidden.value || !!options?.paused?.()
  return useStoreQuery(name, input, { ...options, paused } as QueryOptions<Name>)
}
