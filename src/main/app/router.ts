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

type ServedName = keyof typeof handlers | JobName
type Handler = (input: unknown, context: RequestContext) => unknown

interface PendingRequest {
  cancel: AbortController
  stop: AbortController
  name: EndpointName
}

/** Quitting waits this long for work to finish, and again for cancelled requests to clean up. */
const QUIT_WAIT_MS = 1000
const POLL_MS = 50
/** An operation made of several requests is briefly idle between them, so require consecutive idle polls. */
const IDLE_POLLS = 2
/** No model has this id, since ids start at 1. */
const NO_MODEL = 0

/**
 * Requests that the user starts explicitly, whose work would be lost on quitting. The window repeats all
 * other requests automatically.
 */
const USER_STARTED = new Set<EndpointName>([
  ...(Object.keys(exportHandlers) as EndpointName[]),
  'dataset.import',
  'dataset.reread',
  'dataset.undo',
  'data.subset',
  'steps.edit',
  'update.apply',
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

function badRequest(message: string): MarginError {
  return new MarginError('bad-request', message, { usage: true })
}

/**
 * Receives every message from the window, validates its sender and input, and passes it to a handler or a
 * job.
 */
export class Router {
  private readonly pending = new Map<number, PendingRequest>()
  private readonly replies = new Set<Promise<unknown>>()

  constructor(
    private readonly mainWindow: MainWindow,
    private readonly manager: LibraryManager
  ) {
    this.handle(channels.call, async (requestId, name, input, ticket) => {
      const value = await this.call(requestId, name, input)
      // The preload script delays the reply until this message arrives, so that all progress reports come
      // first.
      mainWindow.send(channels.lastInterim, ticket)
      return value
    })
    this.handle(channels.drop, (path) => {
      if (typeof path !== 'string' || path === '')
        throw badRequest('Only a file on a disk can be dropped here.')
      return mainWindow.accept(path)
    })
    ipcMain.on(channels.interrupt, (event, requestId: number, how: unknown) => {
      if (!this.isTrusted(event)) return
      if (how === 'cancel' || how === 'stop') this.pending.get(requestId)?.[how].abort()
    })
  }

  /** True while a request in `USER_STARTED` is running. */
  get isWorking(): boolean {
    return [...this.pending.values()].some(
      ({ name, cancel }) => USER_STARTED.has(name) && !cancel.signal.aborted
    )
  }

  /** Waits briefly for quick work, such as saving a model, to finish. Returns true if any work remains. */
  async stillWorking(): Promise<boolean> {
    const deadline = performance.now() + QUIT_WAIT_MS
    let idlePolls = 0
    while (idlePolls < IDLE_POLLS) {
      if (performance.now() > deadline) return this.isWorking
      await setTimeout(POLL_MS)
      idlePolls = this.isWorking ? 0 : idlePolls + 1
    }
    return false
  }

  /** Resolves once every request has finished its clean-up, or after a second. */
  async settled(): Promise<void> {
    await Promise.race([Promise.all(this.replies), setTimeout(QUIT_WAIT_MS)])
  }

  /** Cancels every request, because the page that made them is gone. */
  cancelAll(): void {
    const message =
      'The work in progress was cancelled when the window was reloaded. Start any fit, save or export again.'
    if (this.isWorking) this.mainWindow.emit({ type: 'notice', message, failure: true })
    for (const { cancel } of this.pending.values()) cancel.abort()
    this.pending.clear()
  }

  private handle(channel: string, action: (...values: unknown[]) => unknown): void {
    ipcMain.handle(channel, (event, ...values) => {
      const reply = toReply(() => {
        if (!this.isTrusted(event)) throw badRequest('Only Margin’s own window may ask this.')
        return action(...values)
      }, log)
      this.replies.add(reply)
      return reply.finally(() => this.replies.delete(reply))
    })
  }

  private isTrusted(event: IpcMainEvent | IpcMainInvokeEvent): boolean {
    return this.mainWindow.owns(event.senderFrame)
  }

  private async call(requestId: unknown, name: unknown, input: unknown): Promise<unknown> {
    if (typeof requestId !== 'number' || this.pending.has(requestId))
      throw badRequest('The request has no unique number.')
    if (typeof name !== 'string' || !Object.hasOwn(contract, name))
      throw badRequest('There is no such request.')
    const endpoint = name as EndpointName
    const checkedInput = checkInput(endpoint, input)
    const pending: PendingRequest = {
      cancel: new AbortController(),
      stop: new AbortController(),
      name: endpoint
    }
    const send = (interim: Interim): void => {
      if (!pending.cancel.signal.aborted) this.mainWindow.send(channels.interim, requestId, interim)
    }
    this.pending.set(requestId, pending)
    const workspace = await this.manager.workspace()
    try {
      const interrupts = { cancel: pending.cancel.signal, stop: pending.stop.signal }
      const context = new RequestContext(workspace, this.mainWindow, interrupts, send)
      const respond = (): unknown => serve(endpoint, checkedInput, context)
      return await context.library.models.whileInUse(modelIdIn(checkedInput), respond)
    } catch (error) {
      const code = error instanceof MarginError ? error.code : 'error'
      if (code !== 'cancelled') log(`${name} failed: ${code}`)
      if (isDiskFull(error)) workspace.noteFullDisk()
      if (code === 'library-damaged') void this.manager.recover()
      throw error
    } finally {
      if (this.pending.get(requestId) === pending) this.pending.delete(requestId)
    }
  }
}

/** By convention a request names its model as `modelId`, or as `scoring.modelId`. */
function modelIdIn(input: unknown): number {
  const { modelId, scoring } = Object(input)
  return modelId ?? scoring?.modelId ?? NO_MODEL
}

/**
 * Runs an endpoint's handler, or else its job. The type of `name` causes a compile error if an endpoint has
 * neither.
 */
function serve(name: ServedName, input: unknown, context: RequestContext): unknown {
  if (!Object.hasOwn(handlers, name)) return context.run(name as JobName, input as never)
  return (handlers[name as keyof typeof handlers] as Handler)(input, context)
}

function checkInput(name: EndpointName, input: unknown): unknown {
  // Custom messages in a schema are already written for the user. Zod's default messages get the field's name
  // added.
  const result = (contract[name].input as z.ZodType).safeParse(input, {
    error(issue) {
      const field = issue.path?.join('.') || 'input'
      const cause = String(z.config().localeError?.(issue))
      return `The request’s “${field}” is not valid (${cause}).`
    }
  })
  if (result.success) return result.data
  throw badRequest(result.error.issues[0].message)
}
