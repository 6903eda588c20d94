// The window's side of the bridge to the main process: requests go out, and replies and events come in.
import { createEventHook } from '@vueuse/core'
import { nextTick, toRaw } from 'vue'
import type { AppEvent, ChosenFile } from '#contract/app'
import { boxed, type Bridge, unboxed } from '#contract/bridge'
import type { Failure, Reply } from '#contract/endpoint'
import type { EndpointName, Input, Output, Update } from '#contract/index'
import type { Progress } from '#core/work'

declare global {
  interface Window {
    margin: Bridge
  }
}

export class RequestError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message)
  }
}

/** Converts any thrown value to a failure that can be shown. It may be a failed request or a bug in the renderer. */
export function failureOf(error: unknown): Failure {
  if (error instanceof RequestError) return error.failure
  const detail = error instanceof Error ? error.message : String(error)
  return { code: 'unexpected', message: `Something went wrong in the window: ${detail}` }
}

export interface Listeners<Name extends EndpointName> {
  onProgress?: (progress: Progress) => void
  onUpdate?: (update: Update<Name>) => void
}

export interface RunningRequest<Value> {
  result: Promise<Value>
  /** Cancels the request and discards its work. */
  cancel(): void
  /** Ends the request early and keeps its partial result. */
  stop(): void
}

const listenersByRequest = new Map<number, Listeners<EndpointName>>()
let lastRequestId = 0

window.margin.onInterim((requestId, interim) => {
  const listeners = listenersByRequest.get(requestId)
  if ('progress' in interim) listeners?.onProgress?.(interim.progress)
  else listeners?.onUpdate?.(interim.update as Update<EndpointName>)
})

function unwrapReply<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value
  throw new RequestError(reply.failure)
}

/** Makes a deep copy without Vue's reactive proxies, which cannot be sent to another process. */
export function withoutProxies(value: unknown): unknown {
  if (value === null || typeof value !== 'object') return value
  const raw = toRaw(value)
  if (ArrayBuffer.isView(raw)) return raw
  if (Array.isArray(raw)) return raw.map(withoutProxies)
  const copy: Record<string, unknown> = { ...raw }
  for (const key in copy) copy[key] = withoutProxies(copy[key])
  return copy
}

/** Sends a request, which the caller can follow, stop or cancel. */
export function start<Name extends EndpointName>(
  name: Name,
  input: Input<Name>,
  listeners: Listeners<Name> = {}
): RunningRequest<Output<Name>> {
  const requestId = ++lastRequestId
  listenersByRequest.set(requestId, listeners as Listeners<EndpointName>)
  const reply = window.margin.call(requestId, name, boxed(withoutProxies(input)))
  return {
    result: reply
      .then((box) => unwrapReply(unboxed(box) as Reply<Output<Name>>))
      .finally(() => listenersByRequest.delete(requestId)),
    cancel: () => window.margin.interrupt(requestId, 'cancel'),
    stop: () => window.margin.interrupt(requestId, 'stop')
  }
}

/** Sends a request without progress or cancellation. An uncaught failure is shown in a toast. */
export function call<Name extends EndpointName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return start(name, input).result
}

export async function acceptDrop(file: File): Promise<ChosenFile[]> {
  return unwrapReply(await window.margin.acceptDrop(file))
}

const events = createEventHook<AppEvent>()
window.margin.onEvent((event) => {
  events.trigger(event)
})

/** Listens to the main process's events until the caller's scope ends. */
export const onAppEvent = events.on

type MenuCommand = Extract<AppEvent, { type: 'command' }>['command']

/**
 * Calls `run` whenever the menu sends this command. The call is delayed until the event's other listeners have run
 * and Vue has updated, so that a NumberBox has committed its typed value first.
 */
export function onCommand(name: MenuCommand, run: () => unknown): void {
  onAppEvent(async (event) => {
    if (event.type !== 'command' || event.command !== name) return
    await Promise.resolve()
    await nextTick(run)
  })
}
