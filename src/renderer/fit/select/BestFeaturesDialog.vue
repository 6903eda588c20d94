<script setup lang="ts">
// The dialog in which the user chooses how many features to keep, from a curve of the metric against the feature count.
import { computed, ref, shallowRef, watch } from 'vue'
import { counted, formatCount } from '#core/phrases'
import type { FeatureCurve } from '#core/search/feature-curve'
import type { SelectionMethod } from '#core/settings/selection'
import type { FitSettings } from '#core/settings/settings'
import { useQuery } from '../../bridge/use-request'
import { useDataset } from '../../state/dataset'
import { choicesOf, useChoice, wholeNumberCheck } from '../../ui/choice'
import EmptyState from '../../ui/EmptyState.vue'
import LabelledField from '../../ui/LabelledField.vue'
import ModalDialog from '../../ui/ModalDialog.vue'
import NameText from '../../ui/NameText.vue'
import NumberBox from '../../ui/NumberBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import GoalSelect from '../../model-parts/GoalSelect.vue'
import { useFit } from '../../model-state/use-fit'
import FeatureCurveChart from './FeatureCurveChart.vue'

const MAX_LISTED = 200
/** The number of features to keep until the curve suggests one. */
const FALLBACK_COUNT = 10

const props = defineProps<{ settings: FitSettings }>()
const emit = defineEmits<{ close: [] }>()
const fit = useFit()
const dataset = useDataset()

const methods = choicesOf({ top: 'Most relevant', eliminate: 'Recursive elimination' })
const explanations: Record<SelectionMethod, string> = {
  top: 'Judges each feature alone. Quick, but it may keep two that say the same.',
  eliminate:
    'Fits, drops the features that matter least, and fits again. Slower, but it sees features that only work together.'
}

const method = ref<SelectionMethod>(props.settings.select?.method ?? 'top')
const total = computed(() => props.settings.features.length)

const curve = shallowRef<FeatureCurve | null>(null)
function showCurve(latest: FeatureCurve | null): void {
  curve.value = latest
}
const request = useQuery(
  'features.curve',
  () => {
    if (total.value < 2) return undefined
    return { versionId: dataset.value.versionId, settings: props.settings, method: method.value }
  },
  { onUpdate: showCurve, onResult: showCurve }
)
watch(
  () => request.runs,
  () => showCurve(null)
)

/** The number of features to keep follows the curve's suggestion until the user has chosen one. */
const count = useChoice<number>((chosen) =>
  Math.min(total.value, chosen ?? curve.value?.suggested ?? FALLBACK_COUNT)
)
count.value = props.settings.select?.count ?? null
const checkCount = computed(() =>
  wholeNumberCheck(total.value, (most) => `Keep a whole number of features, from 1 to ${most}.`)
)

function keep(): void {
  const kept = count.value
  void fit.apply({ select: kept < total.value ? { method: method.value, count: kept, charted: true } : null })
  emit('close')
}
</script>

<template>
  <ModalDialog
    help="reference/tuning#choosing-features"
    title="Keep the best features"
    size="medium"
    dismiss="Close"
    @close="emit('close')"
  >
    <EmptyState
      v-if="total < 2"
      title="Nothing to choose among"
      detail="The best are picked from the ticked features. Tick at least two, or all of them."
    />
    <template v-else>
      <div class="row wrap">
        <SegmentedControl v-model="method" label="Method" :choices="methods" />
        <GoalSelect class="push" />
      </div>
      <p class="small muted">{{ explanations[method] }}</p>
      <RequestFrame class="findings flex-none" :request="request" live stoppable>
        <div v-if="curve" class="row grow columns stretch">
          <FeatureCurveChart v-model="count" :curve="curve" :total="total" />
          <div class="stack kept flex-none gap-4">
            <h3>Kept, the best first</h3>
            <ol class="small" tabindex="0" aria-label="Kept features">
              <li
                v-for="name in curve.ranking.slice(0, Math.min(count, MAX_LISTED))"
                :key="name"
                :title="name"
              >
                <NameText :name />
              </li>
            </ol>
            <p v-if="count > MAX_LISTED" class="small muted">
              and {{ formatCount(count - MAX_LISTED) }} more
            </p>
          </div>
        </div>
      </RequestFrame>
      <div class="row wrap">
        <LabelledField label="Features to keep" inline
          ><NumberBox v-model="count" :check="checkCount"
        /></LabelledField>
        <span v-if="curve?.suggested" class="small muted">
          <button class="link" @click="count = null">{{ counted(curve.suggested, 'feature') }}</button>: the
          fewest within a standard error of the best{{ request.busy ? ' so far' : '' }}.
        </span>
      </div>
      <p class="small muted">
        Every fold picks its own features, and the held-out rows take no part. A count that is read off this
        chart makes cross-validation optimistic, so
        {{
          settings.holdout > 0
            ? 'report the held-out score'
            : 'hold out some rows for the score that you report'
        }}.
      </p>
    </template>
    <template #actions>
      <button v-if="total > 1" class="button primary" @click="keep">
        {{ count === total ? 'Keep all' : `Keep the best ${formatCount(count)}` }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.findings {
  height: 310px;
}
.columns {
  gap: 16px;
}
.kept {
  width: 190px;
}
ol {
  margin: 0;
  padding-left: 30px;
  overflow-y: auto;
  line-height: 20px;
}
li::marker {
  color: var(--muted);
}
</style>
