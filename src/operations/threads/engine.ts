import { availableParallelism } from 'node:os'
import { setFlagsFromString } from 'node:v8'
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads'
import { maxCacheBytes, type Workers } from '#core/svm/parallel/workers'
import { parallelEngine } from '#core/svm/parallel/parallel-engine'
import type { Engine } from '#core/svm/engine'
import { nextHeap } from '#core/svm/parallel/scheduler'
import type { Heap } from '#core/svm/simd/heap'
import { compile } from '#core/svm/simd/module'
import type { ToWorker, WorkerData } from './protocol'
import { ThreadWorkers } from './thread-workers'
import workerPath from './worker?modulePath'

/** The minimum work, in multiply-adds, that justifies waking the threads, or starting them. */
const minCostToWake = 2e7
const minCostToStart = 5e8
/** The amount of heap that a warm-up touches. It is enough for the kernel cache of a few thousand rows. */
const warmUpBytes = 48 * 2 ** 20

/** Threads that serve one run at a time. If they are busy, another fit runs on the calling thread alone. */
class ThreadPool {
  private threads: { worker: Worker; port: MessagePort; started: Promise<unknown> }[] = []
  /** Set while a run is using the threads. */
  private workers: ThreadWorkers | null = null
  /** A shared flag that the first run sets to 1, which ends the warm-up. */
  private readonly inUse = new Int32Array(new SharedArrayBuffer(4))
  private whenFree = Promise.resolve()

  constructor(private readonly size: number) {}

  start(): void {
    while (this.threads.length < this.size) {
      const { port1: port, port2 } = new MessageChannel()
      const workerData: WorkerData = { port: port2, module: compile() }
      const worker = new Worker(workerPath, { workerData, transferList: [port2] })
      worker.on('error', (error: Error) => {
        this.threads = this.threads.filter((thread) => thread.worker !== worker)
        if (this.workers) this.workers.failure = error
      })
      worker.unref()
      const started = new Promise((resolve) => worker.once('online', resolve).once('exit', resolve))
      this.threads.push({ worker, port, started })
    }
  }

  /** Starts the threads ahead of a fit, and makes them touch the first pages of its heap. */
  warmUp(): void {
    if (this.threads.length > 0) return
    this.start()
    const heap = nextHeap()
    const message: ToWorker = { kind: 'warm-up', memory: heap.memory, inUse: this.inUse }
    // Allocating makes the memory grow, and the reset then frees it for the fit.
    const end = heap.allocate(warmUpBytes) + warmUpBytes
    heap.routines.expectWrites(0, end)
    heap.reset()
    for (const { port } of this.threads) port.postMessage(message)
  }

  acquire(heap: Heap, cost: number): Workers | null {
    const minCost = this.threads.length > 0 ? minCostToWake : minCostToStart
    if (this.size < 1 || this.workers || cost < minCost) return null
    this.start()
    Atomics.store(this.inUse, 0, 1)
    const { promise, resolve } = Promise.withResolvers<undefined>()
    this.whenFree = promise
    const ports = this.threads.map(({ port }) => port)
    this.workers = new ThreadWorkers(ports, heap, () => {
      this.workers = null
      resolve(undefined)
    })
    return this.workers
  }

  /** Ends the threads. It first waits for any run, which could be waiting for a thread's piece of its work. */
  async close(): Promise<void> {
    while (this.workers) await this.whenFree
    for (const { worker, started } of this.threads.splice(0)) {
      // Electron writes an error of its own to standard error if a thread ends while it is starting.
      worker.ref()
      await started
      await worker.terminate()
    }
  }
}

/**
 * Makes V8 optimise the vector code at once. It would otherwise run each routine slowly for a while first,
 * which would take most of a small fit's time.
 */
function compileEagerly(): void {
  const flags = ['wasm-dynamic-tiering', 'wasm-lazy-compilation']
  for (const flag of flags) setFlagsFromString(`--no-${flag}`)
  compile()
  for (const flag of flags) setFlagsFromString(`--${flag}`)
}

interface ThreadedEngine extends Engine {
  warmUp(): void
  /** Sets the memory that the kernel caches of later fits may take. It changes their speed, and never their result. */
  limitCache(bytes: number): void
  close(): Promise<void>
}

/**
 * Creates an engine on `threadCount` threads, including the calling thread. The other threads never keep a process
 * alive.
 */
export function createEngine(threadCount: number = availableParallelism()): ThreadedEngine {
  compileEagerly()
  const pool = new ThreadPool(threadCount - 1)
  let cacheBytes = maxCacheBytes
  return {
    ...parallelEngine(
      (heap, cost) => pool.acquire(heap, cost),
      () => cacheBytes
    ),
    limitCache(bytes) {
      cacheBytes = Math.min(bytes, maxCacheBytes)
    },
    warmUp: () => pool.warmUp(),
    close: () => pool.close()
  }
}
