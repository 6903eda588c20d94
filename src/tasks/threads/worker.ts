import { receiveMessageOnPort, workerData, type MessagePort } from 'node:worker_threads'
import { MarginError } from '#core/errors'
import { claim, type Posting, type Report } from '#core/svm/crew'
import { Board } from '#core/svm/simd/board'
import { Heap } from '#core/svm/simd/heap'
import { instantiate } from '#core/svm/simd/module'
import { pacedMonitor } from '#core/svm/steps'
import { runTask } from '#core/svm/task'
import { rehearse } from '#core/svm/rehearse'
import { signal, state, type Order, type Reply } from './protocol'

type Shift = Order & { kind: 'join' }

const port = workerData as MessagePort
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

/** Runs posted tasks while there are any, and otherwise helps the posting thread with its own. */
function serve(shift: Shift): void {
  const board = new Board(shift.memory, instantiate(shift.memory))
  const onDuty = (): boolean => stateOf(shift) !== state.dismissed
  for (let taken = 0; ; taken++) {
    board.help(() => onDuty() && Atomics.load(shift.signals, signal.postings) === taken)
    if (!onDuty()) return
    const { posting } = receiveMessageOnPort(port)?.message as Order & { kind: 'posting' }
    for (let task; onDuty() && (task = claim(posting)) !== undefined; ) perform(shift, posting, task)
  }
}

// A posting that arrives here belongs to a shift that has ended.
port.on('message', (order: Order) => {
  if (order.kind === 'join') serve(order)
  else if (order.kind === 'warm-up') rehearse(heap)
})
