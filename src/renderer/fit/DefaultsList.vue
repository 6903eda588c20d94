<script setup lang="ts">
// What Margin decided for this table, each in one line with the other way beside it.
import { computed, ref } from 'vue'
import type { Remedy } from '#core/errors'
import type { FitSettings } from '#core/settings/settings'
import { isWeighty } from '#presentation/defaults'
import { useFit } from '../model-state/use-fit'

const fit = useFit()
const expanded = ref(false)

// The positive class is shown under the target, beside its own link.
const all = computed(() => fit.defaults.filter(({ code }) => code !== 'positive'))
const shownAtFirst = computed(() => Math.max(1, all.value.filter(isWeighty).length))
const shown = computed(() => (expanded.value ? all.value : all.value.slice(0, shownAtFirst.value)))

function takeOtherWay({ change }: Remedy<Partial<FitSettings>>): void {
  if (fit.model) void fit.apply(change)
  else fit.change(change)
}
</script>

<template>
  <section v-if="all.length > 0" class="defaults small flex-none row top" aria-label="What Margin decided">
    <ul class="grow breaks">
      <li v-for="{ message, remedies } in shown" :key="message">
        {{ message }}
        <button v-for="remedy in remedies" :key="remedy.label" class="link" @click="takeOtherWay(remedy)">
          {{ remedy.label }}
        </button>
      </li>
    </ul>
    <button
      v-if="all.length > shownAtFirst"
      class="link flex-none"
      :aria-expanded="expanded"
      @click="expanded = !expanded"
    >
      {{ expanded ? 'Show fewer' : `${all.length - shownAtFirst} more` }}
    </button>
  </section>
</template>

<style scoped>
.defaults {
  gap: 14px;
  padding: 6px 10px;
  border-radius: 4px;
  background: var(--accent-soft);
}
ul {
  margin: 0;
  padding: 0;
  list-style: none;
  user-select: text;
}
li + li {
  margin-top: 3px;
}
</style>
