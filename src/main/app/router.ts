import { setTimeout } from 'node:timers/promises'
import { ipcMain, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron'
import { z } from 'zod'
import { channels, type Interim } from '#contract/bridge'
import { isDiskFull, toReply } from '#contract/failure'
import { contract, type EndpointName } from '#contract/index'
import { MarginError } from '#core/errors'
import type { JobName } from '#worker/jobs/index'
import { handlers } from '../handlers'
import { exportHandlers } from '../handlers/export'
import { RequestContext } from '../handlers/request'
import type { LibraryManager } from '../library/library-manager'
import { log } from '../log'
import type { MainWindow } from '../window/main-window'

type Served = keyof typeof handlers | JobName
type Handler = (input: unknown, context: RequestContext) => unknown

interface Pending {
  cancel: AbortController
  stop: AbortController
  name: EndpointName
}

const QUICK_MS = 1000
const BETWEEN_STEPS_MS = 50

/** Work that the user started and that quitting would lose. The rest, the window asks for again by itself. */
const ASKED_FOR = new Set<EndpointName>([
  ...(Object.keys(exportHandlers) as EndpointName[]),
  'dataset.import',
  'dataset.reread',
  'data.subset',
  'fit.run',
  'model.save',
  'model.import',
  'tune.search',
  'best.search',
  'features.curve',
  'scores.crossValidate',
  'scores.learningCurve',
  'compare.evaluateAgain'
])

const badRequest = (message: string): MarginError => new MarginError('bad-request', message, { usage: true })

/** The one door from the window into main. It checks the sender and the input of every message. */
export class Router {
  private readonly pending = new Map<number, Pending>()
  private readonly replies = new Set<Promise<unknown>>()

  constructor(
    private readonly shell: MainWindow,
    private readonly manager: LibraryManager
  ) {
    this.handle(channels.call, async (request, name, input, ticket) => {
      const value = await this.call(request, name, input)
      shell.send(channels.lastInterim, ticket)
      return value
    })
    this.handle(channels.drop, (path) => {
      if (typeof path !== 'string' || path === '')
        throw badRequest('Only a file on a disk can be dropped here.')
      return shell.accept(path)
    })
    ipcMain.on(channels.interrupt, (event, request: number, how: unknown) => {
      if (this.trusts(event) && (how === 'cancel' || how === 'stop')) this.pending.get(request)?.[how].abort()
    })
  }

  /** True while something runs that the user would be sorry to lose. */
  get working(): boolean {
    return [...this.pending.values()].some(
      ({ name, cancel }) => ASKED_FOR.has(name) && !cancel.signal.aborted
    )
  }

  /** Lets quick work finish, such as a save that is a fit and then a write. Says whether any goes on. */
  async stillWorking(): Promise<boolean> {
    const deadline = performance.now() + QUICK_MS
    for (let idle = 0; idle < 2; idle = this.working ? 0 : idle + 1) {
      if (performance.now() > deadline) return this.working
      await setTimeout(BETWEEN_STEPS_MS)
    }
    return false
  }

  /** Resolves once every request has cleared up after itself, or after a second. */
  async settled(): Promise<void> {
    await Promise.race([Promise.all(this.replies), setTimeout(1000)])
  }

  /** For when the page that asked is gone. */
  cancelAll(): void {
    const message =
      'The work in progress was cancelled when the window was reloaded. Start any fit, save or export again.'
    if (this.working) this.shell.emit({ type: 'notice', message, failure: true })
    for (const { cancel } of this.pending.values()) cancel.abort()
    this.pending.clear()
  }

  private handle(channel: string, action: (...values: unknown[]) => unknown): void {
    ipcMain.handle(channel, (event, ...values) => {
      const reply = toReply(() => {
        if (!this.trusts(event)) throw badRequest('Only Margin’s own window may ask this.')
        return action(...values)
      }, log)
      this.replies.add(reply)
      return reply.finally(() => this.replies.delete(reply))
    })
  }

  private trusts(event: IpcMainEvent | IpcMainInvokeEvent): boolean {
    return this.shell.owns(event.senderFrame)
  }

  private async call(request: unknown, name: unknown, input: unknown): Promise<unknown> {
    if (typeof request !== 'number' || this.pending.has(request))
      throw badRequest('The request has no number of its own.')
    if (typeof name !== 'string' || !Object.hasOwn(contract, name))
      throw badRequest('There is no such request.')
    const checked = checkInput(name as EndpointName, input)
    const pending: Pending = {
      cancel: new AbortController(),
      stop: new AbortController(),
      name: name as EndpointName
    }
    const send = (interim: Interim): void => {
      if (!pending.cancel.signal.aborted) this.shell.send(channels.interim, request, interim)
    }
    this.pending.set(request, pending)
    const workspace = await this.manager.workspace()
    try {
      const interrupts = { cancel: pending.cancel.signal, stop: pending.stop.signal }
      const context = new RequestContext(workspace, this.shell, interrupts, send)
      const { modelId, scoring } = Object(checked)
      const served = (): unknown => serve(name as EndpointName, checked, context)
      return await context.library.models.holding(modelId ?? scoring?.modelId ?? 0, served)
    } catch (error) {
      const code = error instanceof MarginError ? error.code : 'error'
      if (code !== 'cancelled') log(`${name} failed: ${code}`)
      if (isDiskFull(error)) workspace.noteFullDisk()
      if (code === 'library-damaged') void this.manager.recover()
      throw error
    } finally {
      if (this.pending.get(request) === pending) this.pending.delete(request)
    }
  }
}

/** The type checker refuses a call to this while any endpoint has neither a handler nor a job. */
function serve(name: Served, input: unknown, context: RequestContext): unknown {
  if (!Object.hasOwn(handlers, name)) return context.run(name as JobName, input as never)
  return (handlers[name as keyof typeof handlers] as Handler)(input, context)
}

function checkInput(name: EndpointName, input: unknown): unknown {
  // A schema's own message is a sentence for the user. Any other needs to say which field it is about.
  const result = (contract[name].input as z.ZodType).safeParse(input, {
    error: (issue) =>
      `The request’s “${issue.path?.join('.') || 'input'}” is not valid (${String(z.config().localeError?.(issue))}).`
  })
  if (result.success) return result.data
  throw badRequest(result.error.issues[0].message)
}
