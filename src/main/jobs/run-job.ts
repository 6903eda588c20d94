import { fromReply } from '#contract/failure'
import { files } from '../file-handles'
import type { Workspace } from './workspace'
import type { Job } from './job'
import { cacheKey, type Services } from '#worker/protocol'

type JobRequest = Omit<Job, 'cacheKeys' | 'services'>

/**
 * Runs a job in a utility process, handles its requests for files and library writes, and cleans up its
 * unused blobs.
 */
export async function runJob(workspace: Workspace, request: JobRequest): Promise<unknown> {
  const { library, pool } = workspace
  const blobs: number[] = []
  const services: Services = {
    file: (handle) => files.get(handle),
    createBlob() {
      const blob = library.blobs.create()
      blobs.push(blob)
      return blob
    },
    appendChunk: (blob, position, bytes) => library.blobs.append(blob, position, bytes),
    addVersion: (destination, version) => library.datasets.add(destination, version),
    addModel: (model, fileBlob) => library.models.add(model, fileBlob),
    attachResult: (modelId, kind, valueBlob) => library.models.attach(modelId, kind, valueBlob),
    addRun: (run) => library.runs.add(run),
    markRunUsed: (runId) => library.runs.markUsed(runId),
    setRunOutcomes: (runId, outcomesName, rows) => library.runs.setOutcomes(runId, outcomesName, rows)
  }
  const reply = await pool.run({ ...request, cacheKeys: cacheKeysOf(request.input), services })
  for (const blob of blobs) library.blobs.release(blob)
  if (blobs.length > 0) workspace.tidySoon()
  return fromReply(reply)
}

/** By convention a job names its data as `versionId`, its model as `modelId`, and a cached result as `resultKey`. */
function cacheKeysOf(input: unknown): string[] {
  const { versionId, modelId, resultKey } = Object(input) as Record<string, unknown>
  const keys: string[] = []
  if (typeof versionId === 'number') keys.push(cacheKey.table(versionId))
  if (typeof modelId === 'number') keys.push(cacheKey.model(modelId))
  if (typeof resultKey === 'string') keys.push(cacheKey.result(resultKey))
  return keys
}
