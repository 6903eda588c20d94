<script setup lang="ts">
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { formatGap, verdictNames } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import { useQuery } from '../../bridge/use-request'
import RequestFrame from '../../ui/RequestFrame.vue'
import SelectField from '../../ui/SelectField.vue'
import StatTile from '../../ui/StatTile.vue'
import VerdictBadge from '../../model-parts/VerdictBadge.vue'
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import KktConditions from './KktConditions.vue'
import ObjectivesChart from './ObjectivesChart.vue'
import ReplayDialog from './ReplayDialog.vue'
import SolvedProblem from './SolvedProblem.vue'
import WeightsTable from './WeightsTable.vue'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()

const chosen = ref<number | null>(null)
const replaying = ref(false)
const report = useQuery('solver.report', () => ({ modelId: props.model.id, machine: chosen.value }))

const classes = computed(() => classNames(props.model))
const pairs = computed(() =>
  (report.value?.machines ?? []).map(({ pair, certificate }, value) => ({
    value,
    label: `${pair?.map((label) => classes.value[label]).join(' against ')}${certificate.verdict === 'optimal' ? '' : ` (${verdictNames[certificate.verdict].toLowerCase()})`}`
  }))
)
const machine = computed(() => report.value?.machine)

/** Each tile's label, value and context. */
const tiles = computed(() => {
  if (!machine.value) return []
  const { primalObjective, dualObjective, gap, weightNorm } = machine.value.certificate
  const space = props.model.kernel.kind === 'linear' ? 'in prepared units' : 'in the kernel’s space'
  return [
    ['Primal value', formatNumber(primalObjective, 7), 'the optimum is no higher'],
    ['Dual value', formatNumber(dualObjective, 7), 'the optimum is no lower'],
    ['Duality gap', formatGap(gap), '(primal − dual) / primal'],
    ...(machine.value.pair ? [['Margin’s width', formatNumber(2 / weightNorm), `2/‖θ‖, ${space}`]] : [])
  ]
})

const meaning = computed(() => {
  if (!machine.value) return ''
  const { verdict, gap } = machine.value.certificate
  if (verdict === 'converged')
    return 'The KKT conditions hold. This kernel is indefinite, so the gap proves nothing: a better solution may exist.'
  const bound = `The optimum lies between the dual and the primal value, so this model’s objective is within ${formatGap(gap).replace('under ', '')} of the best possible${machine.value.solver === 'basis' ? ' on its basis. An exact fit, or a larger basis, may predict better' : ''}.`
  return verdict === 'optimal'
    ? bound
    : 'The two values have not met, so this model is not shown to be the optimum. Continue the fit to close the gap.'
})
</script>

<template>
  <RequestFrame :request="report">
    <div v-if="report.value && machine" class="stack gap-12" :class="{ refitting: fit.request.slow }">
      <div class="row wrap">
        <p class="grow"><VerdictBadge :verdict="machine.certificate.verdict" /> · {{ meaning }}</p>
        <SelectField
          v-if="pairs.length > 1"
          class="pair"
          :label="`One of ${counted(pairs.length, 'machine')}`"
          inline
          :model-value="report.value.shown"
          :choices="pairs"
          @update:model-value="chosen = $event"
        />
      </div>
      <div class="row wrap tiles">
        <StatTile v-for="[label, value, context] in tiles" :key="label" :label :value :context />
        <span v-if="machine.noReplay" class="small muted push">{{ machine.noReplay }}</span>
        <button v-else class="button push" @click="replaying = true">Replay the solver…</button>
      </div>
      <ReplayDialog
        v-if="replaying"
        :model-id="model.id"
        :machine="report.value.shown"
        @close="replaying = false"
      />
      <div class="columns auto-columns">
        <KktConditions :machine="machine" :model="model" />
        <ObjectivesChart v-if="fit.objectives.length > 1" :points="fit.objectives" :machines="pairs.length" />
        <SolvedProblem :machine="machine" :model="model" :reason="report.value.reason" />
        <WeightsTable v-if="machine.weights" :weights="machine.weights" />
      </div>
    </div>
  </RequestFrame>
</template>

<style scoped>
/* During a fit only the chart of the objectives is current. */
.refitting > .row,
.refitting section {
  opacity: 0.45;
}
.pair {
  max-width: 50%;
}
.tiles {
  gap: 8px 32px;
}
.columns {
  gap: 20px 32px;
  margin-top: 6px;
}
</style>
