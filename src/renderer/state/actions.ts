// What the user asks to have done to the library or to a file. It belongs to the app and not to a
// component, so it goes on wherever the user goes, shows in one place, and reports its end.
import { shallowReactive } from 'vue'
import type { EndpointName, Input, Output } from '#contract/index'
import type { Progress } from '#core/work'
import { failureOf, RequestError, type Running, start, unproxied } from '../bridge/client'
import { SLOW_MILLISECONDS } from '../bridge/use-request'
import { dismiss, toast, type Toast, type ToastButton, toastFailure } from './toasts'

export interface ActionOptions {
  /** "Exporting “churn”". Its failure and its cancelling are reported in these words too. */
  title: string
  /** Actions with one key run in turn, and each withdraws the last one's confirmation with its buttons. */
  key?: string
  /** Offers a failure's remedies. */
  remedy?: (change: object) => unknown
}

export interface Action extends ActionOptions {
  id: number
  slow: boolean
  progress: Progress | null
  ended: Promise<void>
  cancel(): void
}

/** An action's requests, which its Cancel button reaches. */
export interface ActionContext {
  call<Name extends EndpointName>(name: Name, input: Input<Name>): Promise<Output<Name>>
  /** Waits for a request that something else has started. */
  follow<Value>(running: Running<Value>): Promise<Value>
}

/** The confirmation to show, with any buttons. Null only where the user has closed a file dialog. */
export type Confirmation = string | [message: string, ...buttons: ToastButton[]] | null

/** Trying again would fail in the same way. */
const LASTING_FAILURES = new Set(['not-found', 'file-changed', 'slow-fit'])
const confirmations = new Map<string | undefined, Toast>()
let lastId = 0

/** Those that are running or waiting their turn. */
export const actions = shallowReactive<Action[]>([])

export function isActing(key: string): boolean {
  return actions.some((action) => action.key === key)
}

/** Takes away the toast, and so the buttons, of the latest action with this key. */
export function withdrawConfirmation(key: string | undefined): void {
  dismiss(confirmations.get(key))
}

/** Resolves when the action has ended, in whatever way. */
export function act(
  options: ActionOptions,
  steps: (context: ActionContext) => Promise<Confirmation>
): Promise<void> {
  const { key } = options
  const before = actions.findLast((other) => key !== undefined && other.key === key)
  let current = null as Running<unknown> | null
  let cancelled = false

  const context: ActionContext = {
    follow: (running) => (current = running).result as never,
    call(name, input) {
      if (cancelled) throw new RequestError({ code: 'cancelled', message: 'Cancelled.' })
      return context.follow(start(name, input, { onProgress: (progress) => (action.progress = progress) }))
    }
  }

  async function run(): Promise<void> {
    try {
      await before?.ended
      withdrawConfirmation(key)
      const confirmation = await steps(context)
      if (confirmation === null) return
      const shown = typeof confirmation === 'string' ? toast(confirmation) : toast(...confirmation)
      if (key !== undefined) confirmations.set(key, shown)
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
    // The reply says how it ended: a cancel may come too late.
    cancel() {
      cancelled = true
      current?.cancel()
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
  if (remedies.length === 0 && !LASTING_FAILURES.has(code)) buttons.push({ label: 'Try again', run: retry })
  toastFailure(`${title} failed. ${message}`, ...buttons)
  if (!(error instanceof RequestError)) reportError(error)
}

type FileRequest = { [Name in EndpointName]: Output<Name> extends string | null ? Name : never }[EndpointName]

/** For a request that asks where to save, and gives the file's name. `what` is "the support vectors". */
export function exportFile<Name extends FileRequest>(
  what: string,
  name: Name,
  input: Input<Name>
): Promise<void> {
  // A copy, since the component's own state may change before a retry.
  const asked = unproxied(input) as Input<Name>
  const remedy = (change: object): unknown => exportFile(what, name, { ...asked, ...change })
  return act({ title: `Exporting ${what}`, remedy }, async ({ call }) => {
    const file = await call(name, asked)
    return file === null ? null : `Exported ${what} to “${file}”.`
  })
}
