// The interface between the page, the preload script and the main process.
import type { Progress } from '#core/work'
import type { Reply } from './endpoint'
import type { AppEvent, ChosenFile } from './app'

/** What a request sends back while it runs. */
export type Interim = { progress: Progress } | { update: unknown }

/**
 * A Set with one element, which wraps a value passed between the page and the preload script. Electron copies objects
 * and arrays across that boundary property by property, but clones a Set in one step, which is several times faster.
 */
export type Boxed<Value> = Set<Value>
export const boxed = <Value>(value: Value): Boxed<Value> => new Set([value])

export function unboxed<Value>(box: Boxed<Value>): Value {
  const [value] = box
  return value
}

/**
 * The untyped API that the preload script exposes as `window.margin`. The window's client adds each endpoint's types.
 */
export interface Bridge {
  call(requestId: number, name: string, input: Boxed<unknown>): Promise<Boxed<Reply<unknown>>>
  /** "cancel" throws the work away; "stop" ends it early and keeps what is done. */
  interrupt(requestId: number, how: 'cancel' | 'stop'): void
  onInterim(listener: (requestId: number, interim: Interim) => void): void
  onEvent(listener: (event: AppEvent) => void): void
  /** Turns a dropped `File` into a handle, or a folder into one for each of its tables. The page never names a path. */
  acceptDrop(file: unknown): Promise<Reply<ChosenFile[]>>
}

/** The IPC channels between the preload script and main. */
export const channels = {
  call: 'margin:call',
  interrupt: 'margin:interrupt',
  interim: 'margin:interim',
  /** Signals that a request will send no more interim messages. It carries no progress or update itself. */
  lastInterim: 'margin:last-interim',
  event: 'margin:event',
  drop: 'margin:drop'
} as const
