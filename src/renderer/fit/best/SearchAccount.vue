<script setup lang="ts">
// Shows the progress of the search for the best model or, after it ends, a summary of what helped.
import { ref } from 'vue'
import { counted } from '#core/phrases'
import { describeModel } from '#presentation/model'
import { useFit } from '../../model-state/use-fit'
import { useBest } from './use-best'

defineProps<{
  /** If set, only a running search or a winner that waits to be used is shown, and not the summary. */
  onlyPending?: boolean
}>()
const fit = useFit()
const best = useBest()
const expanded = ref(false)
</script>

<template>
  <section
    v-if="best.request.busy || best.offered || (best.lines.length > 0 && !onlyPending)"
    class="account small flex-none row top"
    :class="{ wrap: expanded }"
    aria-label="The search"
  >
    <p v-if="best.request.busy" class="muted grow">
      Searching.
      <template v-if="!fit.search"
        >What you changed meanwhile stays, and the winner will be offered here.</template
      >
      <template v-else-if="fit.search.candidate && best.search">
        This is the best of {{ counted(best.search.candidates, 'candidate') }} so far, or near it:
        {{ describeModel(fit.search.candidate) }}. Your settings stay until the search ends.
      </template>
    </p>
    <template v-else-if="best.offered">
      <p class="grow breaks">
        The search found {{ describeModel(best.offered) }}. It is not on show, because the settings changed
        meanwhile.
      </p>
      <button class="link flex-none" @click="best.acceptOffered()">Use the best model</button>
      <button class="link flex-none" @click="best.offered = null">Dismiss</button>
    </template>
    <template v-else>
      <div class="grow breaks">
        <p v-for="line in best.lines.slice(0, expanded ? undefined : 1)" :key="line">{{ line }}</p>
      </div>
      <button class="link flex-none" :aria-expanded="expanded" @click="expanded = !expanded">
        {{ expanded ? 'Less' : 'What was tried' }}
      </button>
      <button v-if="best.replaced" class="link flex-none" @click="best.undo()">
        Restore the earlier settings
      </button>
    </template>
  </section>
</template>

<style scoped>
.account {
  gap: 4px 14px;
  padding: 6px 10px;
  border-radius: 4px;
  background: var(--accent-soft);
}
.wrap > div {
  flex-basis: 100%;
}
</style>
