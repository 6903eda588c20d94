import type { Progress } from '#core/work'
import type { Reply } from './endpoint'
import type { AppEvent, ChosenFile } from './app'

/** What a request sends back while it runs. */
export type Interim = { progress: Progress } | { update: unknown }

/**
 * One value on its way between the page and the preload script. Electron rebuilds an object or an array there property
 * by property, but clones a Set whole, which is several times as fast.
 */
export type Boxed<Value> = Set<Value>
export const boxed = <Value>(value: Value): Boxed<Value> => new Set([value])

export function unboxed<Value>(box: Boxed<Value>): Value {
  const [value] = box
  return value
}

/** All that the preload script gives the page, as `window.margin`. The client adds the types. */
export interface Bridge {
  call(request: number, name: string, input: Boxed<unknown>): Promise<Boxed<Reply<unknown>>>
  /** "cancel" throws the work away; "stop" ends it early and keeps what is done. */
  interrupt(request: number, how: 'cancel' | 'stop'): void
  onInterim(listener: (request: number, interim: Interim) => void): void
  onEvent(listener: (event: AppEvent) => void): void
  /** Turns a dropped `File` into a handle. The page itself never names a path. */
  acceptDrop(file: unknown): Promise<Reply<ChosenFile>>
}

/** These are the message channels between the preload script and main. */
export const channels = {
  call: 'margin:call',
  interrupt: 'margin:interrupt',
  interim: 'margin:interim',
  lastInterim: 'margin:last-interim',
  event: 'margin:event',
  drop: 'margin:drop'
} as const
