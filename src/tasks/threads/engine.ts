import { availableParallelism } from 'node:os'
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads'
import type { Crew } from '#core/svm/crew'
import { crewEngine } from '#core/svm/crew-engine'
import type { Engine } from '#core/svm/engine'
import type { Heap } from '#core/svm/simd/heap'
import type { Order } from './protocol'
import { ThreadCrew } from './thread-crew'
import workerPath from './worker?modulePath'

/** In multiply-adds: the least work that is worth waking threads for, and worth starting them for. */
const worthWaking = 2e7
const worthStarting = 5e8

/** Threads that serve one shift at a time. A fit that finds them taken runs on its own thread. */
class Pool {
  private threads: { worker: Worker; port: MessagePort }[] = []
  private crew: ThreadCrew | null = null
  private free = Promise.resolve()

  constructor(private readonly size: number) {}

  start(): void {
    while (this.threads.length < this.size) {
      const { port1: port, port2 } = new MessageChannel()
      const worker = new Worker(workerPath, { workerData: port2, transferList: [port2] })
      worker.on('error', (error: Error) => {
        this.threads = this.threads.filter((thread) => thread.worker !== worker)
        if (this.crew) this.crew.failure = error
      })
      worker.unref()
      this.threads.push({ worker, port })
    }
  }

  warmUp(): void {
    if (this.threads.length > 0) return
    this.start()
    for (const { port } of this.threads) port.postMessage({ kind: 'warm-up' } satisfies Order)
  }

  hire(heap: Heap, cost: number): Crew | null {
    if (this.size < 1 || this.crew || cost < (this.threads.length > 0 ? worthWaking : worthStarting)) return null
    this.start()
    const { promise, resolve } = Promise.withResolvers<undefined>()
    this.free = promise
    const ports = this.threads.map(({ port }) => port)
    return (this.crew = new ThreadCrew(ports, heap, () => {
      this.crew = null
      resolve(undefined)
    }))
  }

  /** Waits for a running shift, which could be waiting for a thread's piece of its work. */
  async close(): Promise<void> {
    while (this.crew) await this.free
    await Promise.all(this.threads.splice(0).map(({ worker }) => worker.terminate()))
  }
}

/** An engine on `threads` threads, of which the caller's is one. The others never keep a process alive. */
export function createEngine(
  threads: number = availableParallelism()
): Engine & { warmUp(): void; close(): Promise<void> } {
  const pool = new Pool(threads - 1)
  return {
    ...crewEngine((heap, cost) => pool.hire(heap, cost)),
    warmUp: () => pool.warmUp(),
    close: () => pool.close()
  }
}
