// Cross-validation that is slow, or was cancelled, waits to be asked for. It is then an action, and goes on
// wherever the user goes.
import { ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { FOLDS_DEFERRED } from '#contract/scores'
import type { RequestStatus } from '../bridge/use-request'
import { act, isActing } from './actions'

/** How many of the cross-validations that the user asked for have succeeded. It is watched to learn of each new one. */
export const crossValidationsDone = ref(0)

const actionKey = (modelId: number): string => `folds ${modelId}`

export function isCrossValidating(modelId: number): boolean {
  return isActing(actionKey(modelId))
}

/** Cross-validates a model as an action, and says whether that succeeded. */
export async function crossValidate({ id, name }: Pick<ModelSummary, 'id' | 'name'>): Promise<boolean> {
  let succeeded = false
  await act({ key: actionKey(id), title: `Cross-validating “${name}”` }, async ({ call }) => {
    await call('scores.crossValidate', { modelId: id })
    crossValidationsDone.value++
    succeeded = true
    return `Cross-validated “${name}”.`
  })
  return succeeded
}

/** True if a request failed only because its model's cross-validation waits to be asked for. */
export function awaitsFolds({ failure }: Pick<RequestStatus, 'failure'>): boolean {
  return failure?.code === FOLDS_DEFERRED
}

/** After each cross-validation, tries again those of these requests that were waiting for one. */
export function retryAfterFolds(...requests: RequestStatus[]): void {
  watch(crossValidationsDone, () => {
    for (const request of requests.filter(awaitsFolds)) request.retry()
  })
}
