import type { Reply } from '#contract/endpoint'
import { fromReply } from '#contract/failure'
import type { FromWorker, Services } from './protocol'

const questions = new Map<number, (reply: Reply<unknown>) => void>()
let asked = 0

export function tellMain(message: FromWorker): void {
  process.parentPort.postMessage(message)
}

export async function askMain<Service extends keyof Services>(
  service: Service,
  ...values: Parameters<Services[Service]>
): Promise<ReturnType<Services[Service]>> {
  const question = ++asked
  tellMain({ type: 'ask', question, service, values })
  const reply = await new Promise<Reply<unknown>>((resolve) => questions.set(question, resolve))
  return fromReply(reply) as ReturnType<Services[Service]>
}

export function receiveAnswer(question: number, reply: Reply<unknown>): void {
  questions.get(question)?.(reply)
  questions.delete(question)
}
