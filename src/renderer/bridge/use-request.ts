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
import { failureOf, type Running, start } from './client'
import { type AboutModel, modelKeyOf } from './model-key'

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
    retry: () => {
      if (last) run(last.input)
    },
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

/** A result with the input that it is the result of, so that it is never shown under another's title. */
export interface Answer<Name extends EndpointName> {
  asked: Input<Name>
  value: Output<Name>
}

/**
 * A request that follows its input. Its result stays until the next arrives, unless the input names a model. Then all
 * that it gives can be read only while the input names that same model, and a result goes if its successor is lost.
 */
export interface Query<Name extends EndpointName> extends RequestStatus {
  readonly answer: Answer<Name> | null
  /** The answer's value. */
  readonly value: Output<Name> | null
  /** The latest partial result of a run that has not given its answer. */
  readonly update: Update<Name> | null
  /** Another model's answer, while this one's is awaited. Whoever shows it must mark it, and turn its buttons off. */
  readonly earlier: Answer<Name> | null
}

interface FollowingOptions {
  /** For costly work: hiding it cancels a run, which starts afresh when it is shown again. */
  onlyOnShow?: boolean
  /** Asks nothing while this holds. */
  paused?: () => boolean
  /** For a result that is true of several models: a key that is equal for just those, in place of the model's id. */
  modelKey?: () => string
}

/** A query about a model takes no listeners, since a copy of its result would outlast the model. */
export type QueryOptions<Name extends EndpointName> = FollowingOptions &
  (Input<Name> extends AboutModel ? { onUpdate?: never; onResult?: never } : RequestOptions<Name>)

/** What a run was asked: its whole input as JSON, and the models that it names. */
interface Question {
  inputKey: string
  modelKey: string | null
}

/** Runs whenever `input` changes, and clears when it is undefined. For stores; components use `useQuery`. */
export function useStandingQuery<Name extends EndpointName>(
  name: Name,
  input: () => Input<Name> | undefined,
  given?: QueryOptions<Name>
): Query<Name> {
  const options: FollowingOptions & RequestOptions<Name> = given ?? {}
  const wantedModelKey = computed(() => options.modelKey?.() ?? modelKeyOf(input()))
  const question = shallowRef<Question | null>(null)
  const latest = shallowRef<{ question: Question; answer: Answer<Name> } | null>(null)
  const update = shallowRef<Update<Name> | null>(null)
  /** The latest answer about a model. Unlike `latest`, it outlasts a wait in which there is no input. */
  const latestOfModel = shallowRef<Answer<Name> | null>(null)

  const request = useRequest(name, {
    onUpdate(partial) {
      update.value = partial
      options.onUpdate?.(partial)
    },
    onResult(value, asked) {
      if (!question.value) return
      latest.value = { question: question.value, answer: { asked, value } }
      latestOfModel.value = question.value.modelKey === null ? null : latest.value.answer
      update.value = null
      options.onResult?.(value, asked)
    }
  })

  function ask(inputKey: string): void {
    const wanted = input()
    update.value = null
    question.value = { inputKey, modelKey: wantedModelKey.value }
    if (wanted === undefined) {
      latest.value = null
      request.clear()
    } else {
      void request.run(wanted)
    }
  }

  let askedKey: string | undefined
  watch(
    () => (options.paused?.() ? undefined : (JSON.stringify(input()) ?? '')),
    (inputKey) => {
      if (inputKey === undefined && options.onlyOnShow && request.busy) {
        request.cancel()
        askedKey = undefined
      }
      if (inputKey === undefined || inputKey === askedKey) return
      askedKey = inputKey
      ask(inputKey)
    },
    { immediate: true }
  )

  watch(
    () => request.cancelled || request.failure !== null,
    (isLost) => {
      if (!isLost || !question.value?.modelKey) return
      latestOfModel.value = null
      if (latest.value?.question.inputKey !== question.value?.inputKey) latest.value = null
    },
    { flush: 'sync' }
  )

  const isWanted = (asked?: Question | null): boolean =>
    !asked?.modelKey || asked.modelKey === wantedModelKey.value
  const answer = computed(() =>
    latest.value && isWanted(latest.value.question) ? latest.value.answer : null
  )
  return reactive({
    ...toRefs(request),
    answer,
    value: computed(() => answer.value?.value ?? null),
    update: computed(() => (isWanted(question.value) ? update.value : null)),
    earlier: computed(() => (answer.value ? null : latestOfModel.value)),
    failure: computed(() => (isWanted(question.value) ? request.failure : null)),
    cancelled: computed(() => isWanted(question.value) && request.cancelled)
  }) as Query<Name>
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
  options?: QueryOptions<Name>
): Query<Name> {
  const hidden = useHidden()
  const paused = (): boolean => hidden.value || !!options?.paused?.()
  return useStandingQuery(name, input, { ...options, paused } as QueryOptions<Name>)
}
