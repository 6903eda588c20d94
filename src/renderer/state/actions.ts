// An action is an operation that the user starts on the library or on a file, such as a save or an export. It belongs
// to the app rather than to a component, so it continues when the user navigates away. Its progress and outcome are
// shown in toasts.
import { shallowReactive } from 'vue'
import type { EndpointName, Input, Output } from '#contract/index'
import type { Progress } from '#core/work'
import { failureOf, RequestError, type RunningRequest, start, withoutProxies } from '../bridge/client'
import { SLOW_MILLISECONDS } from '../bridge/use-request'
import { dismiss, toast, type Toast, type ToastButton, toastFailure } from './toasts'

export interface ActionOptions {
  /** What is being done, such as "Exporting “churn”". A failure or a cancel is reported in these words too. */
  title: string
  /**
   * Actions with the same key run one after another. Each dismisses the previous action's confirmation toast,
   * including its buttons.
   */
  key?: string
  /** Applies the remedy that the user picks after a failure. Without it, no remedies are offered. */
  remedy?: (change: object) => unknown
}

export interface Action extends ActionOptions {
  id: number
  slow: boolean
  progress: Progress | null
  ended: Promise<void>
  cancel(): void
}

/** An action sends its requests through this context, so that its Cancel button can cancel them. */
export interface ActionContext {
  call<Name extends EndpointName>(name: Name, input: Input<Name>): Promise<Output<Name>>
  /** Waits for a request that something else has started. */
  follow<Value>(running: RunningRequest<Value>): Promise<Value>
}

/** The confirmation to show, with any buttons. It is null only where the user has closed a file dialog. */
export type Confirmation = string | [message: string, ...buttons: ToastButton[]] | null

/** After these failures, trying again would fail in the same way. */
const UNRETRYABLE_CODES = new Set(['not-found', 'file-changed', 'slow-fit'])
/** The latest confirmation of each key. */
const confirmations = new Map<string | undefined, Toast>()
let lastId = 0

/** The actions that are running or waiting their turn. */
export const actions = shallowReactive<Action[]>([])

export function isActing(key: string): boolean {
  return actions.some((action) => action.key === key)
}

/** Dismisses the confirmation toast of the latest action with this key, so that its buttons can no longer be used. */
export function dismissConfirmation(key: string | undefined): void {
  dismiss(confirmations.get(key))
}

/** Runs `steps` as an action. The promise resolves when the action ends, even if it failed or was cancelled. */
export function act(
  options: ActionOptions,
  steps: (context: ActionContext) => Promise<Confirmation>
): Promise<void> {
  const { key } = options
  const predecessor = key === undefined ? undefined : actions.findLast((other) => other.key === key)
  let currentRequest = null as RunningRequest<unknown> | null
  let cancelled = false

  const context: ActionContext = {
    follow(running) {
      currentRequest = running
      return running.result
    },
    call(name, input) {
      if (cancelled) throw new RequestError({ code: 'cancelled', message: 'Cancelled.' })
      return context.follow(start(name, input, { onProgress: (progress) => (action.progress = progress) }))
    }
  }

  async function run(): Promise<void> {
    try {
      await predecessor?.ended
      dismissConfirmation(key)
      const confirmation = await steps(context)
      if (confirmation === null) return
      const confirmationToast =
        typeof confirmation === 'string' ? toast(confirmation) : toast(...confirmation)
      if (key !== undefined) confirmations.set(key, confirmationToast)
    } catch (error) {
      reportFailure(options, error, () => act(options, steps))
    } finally {
      actions.splice(actions.indexOf(action), 1)
    }
  }

  const action: Action = shallowReactive({
    ...options,
    id: ++lastId,
    slow: false,
    progress: null,
    ended: run(),
    // Shows no toast here. The request may finish before it can be cancelled, so the outcome is taken from its reply.
    cancel() {
      cancelled = true
      currentRequest?.cancel()
    }
  })
  actions.push(action)
  setTimeout(() => (action.slow = true), SLOW_MILLISECONDS)
  return action.ended
}

function reportFailure({ title, remedy }: ActionOptions, error: unknown, retry: () => unknown): void {
  const { code, message, remedies = [] } = failureOf(error)
  if (code === 'cancelled') {
    toast(`${title} was cancelled.`)
    return
  }
  const buttons = remedy
    ? remedies.map(({ label, change }) => ({ label, run: () => remedy(Object(change)) }))
    : []
  if (remedies.length === 0 && !UNRETRYABLE_CODES.has(code)) buttons.push({ label: 'Try again', run: retry })
  toastFailure(`${title} failed. ${message}`, ...buttons)
  // Any error other than a failed request is a bug, so it is also logged to the console.
  if (!(error instanceof RequestError)) reportError(error)
}

/** The endpoints that open a save dialog, and return the file's name or null. */
type ExportEndpointName = {
  [Name in EndpointName]: Output<Name> extends string | null ? Name : never
}[EndpointName]

/** Runs an export as an action. `what` names its contents in the messages, such as "the support vectors". */
export function exportFile<Name extends ExportEndpointName>(
  what: string,
  name: Name,
  input: Input<Name>
): Promise<void> {
  // The input is copied, since the component's own state may change before a retry.
  const inputCopy = withoutProxies(input) as Input<Name>
  const remedy = (change: object): unknown => exportFile(what, name, { ...inputCopy, ...change })
  return act({ title: `Exporting ${what}`, remedy }, async ({ call }) => {
    const file = await call(name, inputCopy)
    return file === null ? null : `Exported ${what} to “${file}”.`
  })
}
