<script setup lang="ts">
// The Solver panel: how one of the model's binary SVMs ("machines") was solved, and the evidence that the solution is
// optimal.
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

const chosenMachine = ref<number | null>(null)
const replaying = ref(false)
const report = useQuery('solver.report', () => ({ modelId: props.model.id, machine: chosenMachine.value }))
const machine = computed(() => report.value?.machine)

const classes = computed(() => classNames(props.model))
/** Each machine is named by its pair of classes, and by its verdict unless that is "optimal". */
const machineChoices = computed(() =>
  (report.value?.machines ?? []).map(({ pair, certificate }, value) => {
    const name = pair?.map((label) => classes.value[label]).join(' against ') ?? ''
    const { verdict } = certificate
    return { value, label: verdict === 'optimal' ? name : `${name} (${verdictNames[verdict].toLowerCase()})` }
  })
)

const tiles = computed(() => {
  if (!machine.value) return []
  const { primalObjective, dualObjective, gap, weightNorm } = machine.value.certificate
  const stats = [
    { label: 'Primal value', value: formatNumber(primalObjective, 7), context: 'the optimum is no higher' },
    { label: 'Dual value', value: formatNumber(dualObjective, 7), context: 'the optimum is no lower' },
    { label: 'Duality gap', value: formatGap(gap), context: '(primal − dual) / primal' }
  ]
  // Only a machine that separates two classes has a margin.
  if (machine.value.pair) {
    const space = props.model.kernel.kind === 'linear' ? 'in prepared units' : 'in the kernel’s space'
    stats.push({ label: 'Margin’s width', value: formatNumber(2 / weightNorm), context: `2/‖θ‖, ${space}` })
  }
  return stats
})

const verdictMeaning = computed(() => {
  if (!machine.value) return ''
  const { verdict, gap } = machine.value.certificate
  if (verdict === 'converged')
    return 'The KKT conditions hold. This kernel is indefinite, so the gap proves nothing: a better solution may exist.'
  if (verdict !== 'optimal')
    return 'The two values have not met, so this model is not shown to be the optimum. Continue the fit to close the gap.'
  // `formatGap` writes a tiny gap as "under …". Remove that word, because the sentence already has "within".
  const distance = formatGap(gap).replace('under ', '')
  const claim = `The optimum lies between the dual and the primal value, so this model’s objective is within ${distance} of the best possible`
  return machine.value.solver === 'basis'
    ? `${claim} on its basis. An exact fit, or a larger basis, may predict better.`
    : `${claim}.`
})
</script>

<template>
  <RequestFrame :request="report">
    <div v-if="report.value && machine" class="stack gap-12" :class="{ refitting: fit.request.slow }">
      <div class="row wrap">
        <p class="grow"><VerdictBadge :verdict="machine.certificate.verdict" /> · {{ verdictMeaning }}</p>
        <SelectField
          v-if="machineChoices.length > 1"
          class="pair"
          :label="`One of ${counted(machineChoices.length, 'machine')}`"
          inline
          :model-value="report.value.shown"
          :choices="machineChoices"
          @update:model-value="chosenMachine = $event"
        />
      </div>
      <div class="row wrap tiles">
        <StatTile v-for="tile in tiles" :key="tile.label" v-bind="tile" />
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
        <ObjectivesChart
          v-if="fit.objectives.length > 1"
          :points="fit.objectives"
          :machine-count="machineChoices.length"
        />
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
