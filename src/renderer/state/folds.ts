// Cross-validation that is slow or was cancelled is deferred until the user starts it. It then runs as an action, so
// it continues when the user navigates away.
import { ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { FOLDS_DEFERRED } from '#contract/scores'
import type { RequestStatus } from '../bridge/use-request'
import { act, isActing } from './actions'

/** The number of user-started cross-validations that have succeeded. Components watch it to refresh after each one. */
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

/** True if a request failed only because its model's cross-validation is deferred. */
export function awaitsFolds({ failure }: Pick<RequestStatus, 'failure'>): boolean {
  return failure?.code === FOLDS_DEFERRED
}

/** After each cross-validation, retries the requests that had failed because it was deferred. */
export function retryAfterFolds(...requests: RequestStatus[]): void {
  watch(crossValidationsDone, () => {
    for (const request of requests.filter(awaitsFolds)) request.retry()
  })
}
