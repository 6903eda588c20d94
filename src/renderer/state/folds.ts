// Cross-validation that is slow, or was cancelled, waits to be asked for. It is then an action, and goes on wherever the user goes.
import { ref, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { FOLDS_DEFERRED } from '#contract/scores'
import type { RequestStatus } from '../bridge/use-request'
import { act, isActing } from './actions'

/** Counts the cross-validations that were asked for and have ended well. */
export const foldsDone = ref(0)

const keyOf = (modelId: number): string => `folds ${modelId}`

export function isCrossValidating(modelId: number): boolean {
  return isActing(keyOf(modelId))
}

/** Says whether it ended well. */
export async function crossValidate({ id, name }: Pick<ModelSummary, 'id' | 'name'>): Promise<boolean> {
  let done = false
  await act({ key: keyOf(id), title: `Cross-validating “${name}”` }, async ({ call }) => {
    await call('scores.crossValidate', { modelId: id })
    foldsDone.value++
    done = true
    return `Cross-validated “${name}”.`
  })
  return done
}

export function awaitsFolds({ failure }: Pick<RequestStatus, 'failure'>): boolean {
  return failure?.code === FOLDS_DEFERRED
}

export function retryAfterFolds(...requests: RequestStatus[]): void {
  watch(foldsDone, () => requests.filter(awaitsFolds).forEach((request) => request.retry()))
}
