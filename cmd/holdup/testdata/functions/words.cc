// Counts words with the standard library's regular expressions, maps and sorting: over a thousand functions.
#include <algorithm>
#include <cstdio>
#include <map>
#include <regex>
#include <string>
#include <vector>

int main() {
  const std::string text = "It was the best of times, it was the worst of times, it was the age of wisdom";
  const std::regex word("[A-Za-z]+(?:'s)?");
  std::map<std::string, int> counts;
  for (std::sregex_iterator at(text.begin(), text.end(), word), end; at != end; ++at) counts[at->str()]++;
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::stable_sort(ranked.begin(), ranked.end(), [](auto &a, auto &b) { return a.second > b.second; });
  try {
    std::regex unbalanced("(a|b");
  } catch (const std::regex_error &) {
    puts(ranked[0].first.c_str());
  }
}
