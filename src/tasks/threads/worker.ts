import { receiveMessageOnPort, workerData } from 'node:worker_threads'
import { MarginError } from '#core/errors'
import { claim, type Posting, type Report } from '#core/svm/crew'
import { Heap } from '#core/svm/simd/heap'
import { adoptCompiled, instantiate, type Routines } from '#core/svm/simd/module'
import { pacedMonitor } from '#core/svm/steps'
import { runTask } from '#core/svm/task'
import { signal, state, type Order, type Reply, type WorkerData } from './protocol'

type Shift = Order & { kind: 'join' }

const { port, module } = workerData as WorkerData
adoptCompiled(module)
const heap = new Heap()

function stateOf({ signals }: Shift): number {
  return Atomics.load(signals, signal.state)
}

function send(shift: Shift, report: Report): void {
  const reply: Reply = { shift: shift.shift, report }
  if ('error' in report && report.error instanceof MarginError)
    reply.refusal = { code: report.error.code, extras: report.error.extras }
  port.postMessage(reply)
  Atomics.add(shift.signals, signal.reports, 1)
  Atomics.notify(shift.signals, signal.reports)
}

function perform(shift: Shift, posting: Posting, task: number): void {
  const from = { posting: posting.id, task }
  const monitor = pacedMonitor(
    () => stateOf(shift) === state.stopping,
    posting,
    (standing) => send(shift, { ...from, standing })
  )
  try {
    const steps = runTask(posting.batch, task, { heap, cacheBytes: posting.cacheBytes }, monitor)
    while (stateOf(shift) !== state.dismissed) {
      const next = steps.next()
      if (next.done) return send(shift, { ...from, result: next.value })
    }
  } catch (error) {
    send(shift, { ...from, error: error as Error })
  }
}

/** Takes pieces of the posting thread's jobs for as long as `wanted` says so. */
function help(board: Routines, wanted: () => boolean): void {
  for (let calls = board.helperCalls(); wanted(); calls = board.helperCalls()) {
    try {
      board.help(calls)
    } catch (error) {
      board.abandonPiece()
      throw error
    }
  }
}

/** Runs posted tasks while there are any, and otherwise helps the posting thread with its own. */
function serve(shift: Shift): void {
  const board = instantiate(shift.memory)
  const onDuty = (): boolean => stateOf(shift) !== state.dismissed
  for (let taken = 0; ; taken++) {
    help(board, () => onDuty() && Atomics.load(shift.signals, signal.postings) === taken)
    if (!onDuty()) return
    const { posting } = receiveMessageOnPort(port)?.message as Order & { kind: 'posting' }
    for (let task; onDuty() && (task = claim(posting)) !== undefined;) perform(shift, posting, task)
  }
}

/** Has the system supply the caller's first pages while it is still reading its file. */
function warmUp({ memory, hired }: Order & { kind: 'warm-up' }): void {
  const board = instantiate(memory)
  while (Atomics.load(hired, 0) === 0 && board.touchPage());
}

// A posting that arrives here belongs to a shift that has ended.
port.on('message', (order: Order) => {
  if (order.kind === 'join') serve(order)
  else if (order.kind === 'warm-up') warmUp(order)
})
