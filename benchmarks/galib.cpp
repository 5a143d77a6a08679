// GAlib's simple GA with tournaments and Gaussian mutation. Prints its evaluations and best value.
// Usage: galib himmelblau|rastrigin POPULATION GENERATIONS MUTATION_RATE SEED
#define INSTANTIATE_REAL_GENOME
#include <ga/ga.h>
#include <ga/GARealGenome.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

static long evaluations = 0;

static float himmelblau(GAGenome& genome) {
  auto& p = static_cast<GARealGenome&>(genome);
  double a = p.gene(0) * p.gene(0) + p.gene(1) - 11, b = p.gene(0) + p.gene(1) * p.gene(1) - 7;
  ++evaluations;
  return a * a + b * b;
}

static float rastrigin(GAGenome& genome) {
  auto& p = static_cast<GARealGenome&>(genome);
  double sum = 10.0 * p.length();
  for (int i = 0; i < p.length(); ++i) sum += p.gene(i) * p.gene(i) - 10 * std::cos(2 * M_PI * p.gene(i));
  ++evaluations;
  return sum;
}

int main(int, char** arguments) {
  bool small = std::string(arguments[1]) == "himmelblau";
  float bound = small ? 6 : 5.12;
  GARealGenome genome(small ? 2 : 30, GARealAlleleSet(-bound, bound), small ? himmelblau : rastrigin);
  if (small) genome.crossover(GARealBlendCrossover);
  else genome.crossover(GARealOnePointCrossover);
  genome.mutator(GARealGaussianMutator);
  GASimpleGA ga(genome);
  ga.minimize();
  ga.scaling(GANoScaling());
  ga.selector(GATournamentSelector());
  ga.populationSize(std::atoi(arguments[2]));
  ga.nGenerations(std::atoi(arguments[3]));
  ga.pMutation(std::atof(arguments[4]));
  ga.pCrossover(0.9);
  ga.scoreFrequency(0);
  ga.evolve(std::atoi(arguments[5]));
  std::printf("%ld %g\n", evaluations, ga.statistics().bestIndividual().score());
}
