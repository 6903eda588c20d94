// A fake `window.margin` for unit tests. A request stays pending until the test answers it, unless its endpoint has a
// handler.
import { vi } from 'vitest'
import type { AppEvent } from '#contract/app'
import { boxed, type Bridge, type Interim, unboxed } from '#contract/bridge'
import type { Reply } from '#contract/endpoint'
import type { EndpointName } from '#contract/index'

export interface SentRequest {
  id: number
  name: string
  input: any
  interrupted: 'cancel' | 'stop' | null
  reply(value: unknown): Promise<void>
  fail(code: string, message?: string): Promise<void>
  send(interim: Interim): void
}

/** Lets time pass on the fake clock, and lets promises and watchers run. */
export async function elapse(milliseconds = 0): Promise<void> {
  await vi.advanceTimersByTimeAsync(milliseconds)
}

let onInterim: (request: number, interim: Interim) => void
let onEvent: (event: AppEvent) => void

/** The stand-in for the main process, with every request that it has received. */
export const main = {
  requests: [] as SentRequest[],
  handlers: {} as Partial<Record<EndpointName, (input: any) => unknown>>,
  sent: (name: EndpointName) => main.requests.filter((request) => request.name === name),
  last: (name: EndpointName) => main.sent(name).at(-1)!,
  emit: (event: AppEvent) => onEvent(event)
}

export const bridge: Bridge = {
  call: (id, name, input) =>
    new Promise<Reply<unknown>>((resolve) => {
      const request: SentRequest = {
        id,
        name,
        // Cloning throws on a proxy, as sending it to another process would.
        input: structuredClone(unboxed(input)),
        interrupted: null,
        reply(value) {
          resolve({ ok: true, value })
          return elapse()
        },
        fail(code, message = code) {
          resolve({ ok: false, failure: { code, message } })
          return elapse()
        },
        send: (interim) => onInterim(id, interim)
      }
      main.requests.push(request)
      const handler = main.handlers[name as EndpointName]
      if (handler) resolve({ ok: true, value: structuredClone(handler(request.input)) })
    }).then(boxed),
  interrupt: (id, how) => {
    main.requests.find((request) => request.id === id)!.interrupted = how
  },
  onInterim: (listener) => (onInterim = listener),
  onEvent: (listener) => (onEvent = listener),
  acceptDrop: () => Promise.reject(new Error('Files are dropped only in the end-to-end tests.'))
}
