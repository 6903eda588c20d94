import { join } from 'node:path'
import { expect, killProcess, type Margin } from '../harness'
import { type Listing, type OperationName, Operations, type Step } from './operations'
import { audit } from './tool'

export type Victim = 'app' | 'job'

interface Outcome {
  acknowledged: unknown[]
  /** The step that the kill cut short, which may or may not have taken effect. */
  cut: Step | null
}

/** True even of a process that has ended, until its parent has taken note. */
function awaitsItsParent(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

export class FaultRun {
  readonly library: string
  private readonly operations: Operations
  private readonly durations = new Map<OperationName, number>()
  /** By the first word of a dataset's name: every copy must equal its original. */
  private readonly digests = new Map<string, string>()

  constructor(private readonly margin: Margin) {
    this.operations = new Operations(margin)
    this.library = join(margin.dataFolder, 'library.sqlite')
  }

  async setUp(): Promise<void> {
    await this.operations.setUp()
    for (const { name, digest } of (await audit(this.library)).datasets) this.digests.set(name, digest)
  }

  /**
   * Kills at a share of the time that the operation took last. A kill counts only if it cuts a request
   * short: an operation that finishes is timed anew, and tried again.
   */
  async killDuring(operation: OperationName, victim: Victim, share: number): Promise<void> {
    for (let tries = 0; ; tries++) {
      const { steps, check } = await this.operations[operation]()
      const before = await this.listing()
      const duration = this.durations.get(operation)
      const started = performance.now()
      const { acknowledged, cut } = await this.run(steps, victim, duration && duration * share * 0.9 ** tries)
      if (!cut) this.durations.set(operation, Math.min(performance.now() - started, duration ?? Infinity))
      if (!this.margin.exited) await this.margin.launch()

      const apply = (listing: Listing, { effect }: Step) => effect?.(listing) ?? listing
      const sure = steps.slice(0, acknowledged.length).reduce(apply, before)
      expect(cut ? [sure, apply(sure, cut)] : [sure]).toContainEqual(await this.listing())
      await check?.(acknowledged)
      if (cut) return this.checkLibrary()
    }
  }

  private async run(steps: Step[], victim: Victim, killAfterMs?: number): Promise<Outcome> {
    const { exited } = this.margin
    const pids = victim === 'app' ? [this.margin.pid] : await this.margin.jobProcesses()
    let killed = false
    const kill = () => {
      killed = true
      pids.forEach(killProcess)
    }
    const timer = killAfterMs === undefined ? undefined : setTimeout(kill, killAfterMs)
    const outcome: Outcome = { acknowledged: [], cut: null }
    for (const step of steps) {
      const reply = await Promise.race([step.request().catch(() => null), exited!.then(() => null)])
      if (reply?.ok) outcome.acknowledged.push(reply.value)
      else {
        expect({ killed, code: reply?.failure.code }).toEqual({
          killed: true,
          code: victim === 'job' ? 'process-died' : undefined
        })
        outcome.cut = step
      }
      if (killed) break
    }
    clearTimeout(timer)
    if (killed && victim === 'app') await exited
    // Until main has seen a process die, it may still hand it a job.
    else if (killed) await expect.poll(() => pids.filter(awaitsItsParent)).toEqual([])
    return outcome
  }

  private async listing(): Promise<Listing> {
    const datasets = await this.margin.call('library.datasets', null)
    const models = await Promise.all(
      datasets.map(({ id }) => this.margin.call('model.list', { datasetId: id }))
    )
    const savedModels = models.flat().map(({ id }) => id)
    const described = await Promise.all(
      datasets.map(({ versionId }) => this.margin.call('dataset.describe', { versionId }))
    )
    return {
      datasets: datasets.map(({ name }) => name),
      savedModels: savedModels.sort((a, b) => a - b),
      stepCount: described.flatMap(({ steps }) => steps).length
    }
  }

  private async checkLibrary(): Promise<void> {
    const found = await audit(this.library)
    expect(found).toMatchObject({ integrity: 'ok', brokenReferences: 0 })
    for (const { name, digest } of found.datasets)
      expect(digest, name).toBe(this.digests.get(name.split(' ')[0]))
  }
}
