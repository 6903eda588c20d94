// Messaging from a utility process to main: `tellMain` needs no answer, and `askMain` waits for one.
import type { Reply } from '#contract/endpoint'
import { fromReply } from '#contract/failure'
import type { FromWorker, Services } from './protocol'

const openQuestions = new Map<number, (reply: Reply<unknown>) => void>()
let questionCount = 0

export function tellMain(message: FromWorker): void {
  process.parentPort.postMessage(message)
}

export async function askMain<Service extends keyof Services>(
  service: Service,
  ...values: Parameters<Services[Service]>
): Promise<ReturnType<Services[Service]>> {
  questionCount++
  const question = questionCount
  tellMain({ type: 'ask', question, service, values })
  const reply = await new Promise<Reply<unknown>>((resolve) => openQuestions.set(question, resolve))
  return fromReply(reply) as ReturnType<Services[Service]>
}

export function receiveAnswer(question: number, reply: Reply<unknown>): void {
  openQuestions.get(question)?.(reply)
  openQuestions.delete(question)
}
