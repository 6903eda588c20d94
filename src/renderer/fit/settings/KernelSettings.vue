<script setup lang="ts">
import { computed } from 'vue'
import { type FitSettings, refusalOf } from '#core/settings/settings'
import { kernelKinds } from '#core/svm/kernel'
import { kernelNames } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import LabelledField from '../../ui/LabelledField.vue'
import LogSlider from '../../ui/LogSlider.vue'
import NumberBox from '../../ui/NumberBox.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { useFit } from '../state/use-fit'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const kernels = kernelKinds.map((value) => ({ value, label: kernelNames[value] }))
const regressing = computed(() => fit.target.value?.task === 'regress')
const hard = computed(() => props.settings.cost === 'hard')

/** What the rule gave for the model on show, if it used the rule. */
const fittedGamma = computed(() => {
  const { model } = fit
  return model && model.settings.gamma === null && 'gamma' in model.kernel ? model.kernel.gamma : null
})
</script>

<template>
  <div class="stack kernel">
    <h2 class="small">Kernel</h2>
    <SegmentedControl
      class="kinds"
      label="Kernel"
      :choices="kernels"
      :model-value="settings.kernel"
      @update:model-value="fit.change({ kernel: $event })"
    />
  </div>
  <LogSlider
    symbol="C"
    :meaning="regressing ? 'cost of a row outside the tube' : 'cost of a margin violation'"
    :powers="[-3, 4]"
    :ends="[regressing ? 'flatter' : 'wider margin', 'fewer errors']"
    :check="(value) => (value > 0 ? null : 'C must be greater than 0.')"
    :disabled="hard"
    :model-value="settings.cost === 'hard' ? null : settings.cost"
    @update:model-value="fit.change({ cost: $event ?? 1 })"
  >
    <label v-if="!regressing || hard" class="check" title="Allow no violation at all">
      <input
        type="checkbox"
        aria-label="Hard margin"
        :checked="hard"
        @change="fit.change({ cost: hard ? 1 : 'hard' })"
      />hard
    </label>
  </LogSlider>
  <LogSlider
    v-if="settings.kernel !== 'linear'"
    symbol="γ"
    :meaning="settings.kernel === 'rbf' ? 'how local each row’s pull is' : 'weight of the product x·z'"
    :powers="[-5, 2]"
    :ends="['smooth', 'detailed']"
    :check="(value) => refusalOf('gamma', value)"
    :automatic="fittedGamma ?? 1 / Math.max(1, settings.features.length)"
    :model-value="settings.gamma"
    @update:model-value="fit.change({ gamma: $event })"
  >
    <button
      v-if="settings.gamma !== null"
      class="link"
      aria-label="Use the automatic γ"
      @click="fit.change({ gamma: null })"
    >
      auto
    </button>
    <span v-else-if="fittedGamma" class="figures">= {{ formatNumber(fittedGamma, 3) }}</span>
  </LogSlider>
  <LabelledField v-if="settings.kernel === 'polynomial'" label="Degree · how curved it may be" inline>
    <NumberBox
      :check="(value) => refusalOf('degree', value)"
      :model-value="settings.degree"
      @update:model-value="fit.change({ degree: $event ?? 3 })"
    />
  </LabelledField>
  <LabelledField
    v-if="regressing"
    label="ε · errors that cost nothing"
    inline
    :title="settings.scale === 'none' ? 'In the target’s own units' : 'In standard deviations of the target'"
  >
    <NumberBox
      :check="(value) => refusalOf('epsilon', value)"
      :model-value="settings.epsilon"
      @update:model-value="fit.change({ epsilon: $event ?? 0 })"
    />
  </LabelledField>
</template>

<style scoped>
.kernel {
  gap: 5px;
}
.kinds :deep(button) {
  padding: 0 4px;
}
</style>
