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

export function failureOf(error: unknown): Failure {
  if (error instanceof RequestError) return error.failure
  return {
    code: 'unexpected',
    message: `Something went wrong in the window: ${error instanceof Error ? error.message : String(error)}`
  }
}

export interface Listeners<Name extends EndpointName> {
  onProgress?: (progress: Progress) => void
  onUpdate?: (update: Update<Name>) => void
}

export interface Running<Value> {
  result: Promise<Value>
  cancel(): void
  stop(): void
}

const listenersByRequest = new Map<number, Listeners<EndpointName>>()
let lastRequest = 0

window.margin.onInterim((request, interim) => {
  const listeners = listenersByRequest.get(request)
  if ('progress' in interim) listeners?.onProgress?.(interim.progress)
  else listeners?.onUpdate?.(interim.update as Update<EndpointName>)
})

function valueOf<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value
  throw new RequestError(reply.failure)
}

/** Vue's proxies cannot cross to another process. */
export function unproxied(value: unknown): unknown {
  if (value === null || typeof value !== 'object') return value
  const raw = toRaw(value)
  if (ArrayBuffer.isView(raw)) return raw
  if (Array.isArray(raw)) return raw.map(unproxied)
  const copy: Record<string, unknown> = { ...raw }
  for (const key in copy) copy[key] = unproxied(copy[key])
  return copy
}

export function start<Name extends EndpointName>(
  name: Name,
  input: Input<Name>,
  listeners: Listeners<Name> = {}
): Running<Output<Name>> {
  const request = ++lastRequest
  listenersByRequest.set(request, listeners as Listeners<EndpointName>)
  const reply = window.margin.call(request, name, boxed(unproxied(input)))
  return {
    result: reply
      .then((box) => valueOf(unboxed(box) as Reply<Output<Name>>))
      .finally(() => listenersByRequest.delete(request)),
    cancel: () => window.margin.interrupt(request, 'cancel'),
    stop: () => window.margin.interrupt(request, 'stop')
  }
}

/** For quick requests. One whose failure nobody catches shows it in a toast. */
export function call<Name extends EndpointName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return start(name, input).result
}

export async function acceptDrop(file: File): Promise<ChosenFile> {
  return valueOf(await window.margin.acceptDrop(file))
}

const events = createEventHook<AppEvent>()
window.margin.onEvent((event) => {
  events.trigger(event)
})

/** Listens until the caller's scope ends. */
export const onAppEvent = events.on

/** It runs after the event's other listeners and the update that they cause, so a number that was being typed is entered. */
export function onCommand(name: Extract<AppEvent, { type: 'command' }>['command'], run: () => unknown): void {
  onAppEvent(
    (event) =>
      event.type === 'command' && event.command === name && Promise.resolve().then(() => nextTick(run))
  )
}
