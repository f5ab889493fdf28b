#include "placard/backend.h"
#include "placard/bake.h"
#include "placard/compare.h"
#include "placard/documents.h"
#include "placard/error.h"
#include "placard/names.h"
#include "placard/outputs.h"
#include "placard/savings.h"
#include "python/native/bindings.h"

namespace placard::python {
namespace {

namespace fs = std::filesystem;

Backend backend_named(const std::string& word) {
  std::vector<std::string_view> words(kBackends.size());
  std::transform(kBackends.begin(), kBackends.end(), words.begin(),
                 [](const BackendTraits& traits) { return traits.word; });
  return kBackends.at(index_of_word("backends", word, words)).backend;
}

Verdict compare_picture(const SceneDocument& file, const py::array& picture, const std::string& profile,
                        std::size_t frame, std::optional<int> threads, const std::optional<py::array>& mask) {
  const auto view = view_of<const Color>("picture", picture);
  const auto kept = mask ? std::make_shared<Image>(view_of<const Color>("mask", *mask)) : nullptr;
  const py::gil_scoped_release release;
  return compare(file.scene, Image(view),
                 {.profile = load_profile(profile), .frame = frame, .threads = threads, .mask = kept});
}

std::pair<Asset, Notices> cut_out(const Asset& asset, int vertices, bool convex, bool per_image,
                                  std::optional<double> cutoff, const std::string& alpha,
                                  std::optional<int> max_lod, std::optional<int> threads) {
  Cutout cutout = make_cutout(asset, {vertices,
                                      convex ? CutoutShape::kConvex : CutoutShape::kAny,
                                      per_image,
                                      {cutoff, value_named("alpha", alpha, kAlphaModes), max_lod},
                                      threads});
  return {std::move(cutout.asset), std::move(cutout.remarks)};
}

MadeAsset bake_file(const fs::path& path, const std::string& up, int views, int size, int supersample,
                    int vertices, std::optional<int> threads) {
  Notices notices;
  Paths sources;
  const UpAxis axis = value_named("up", up, kUpAxes);
  const TriangleMesh mesh = stood_upright(load_mesh(path, &notices, &sources), axis);
  Baked baked = in_file(path, [&] { return bake(mesh, {views, size, supersample, vertices, threads}); });
  notices.insert(notices.end(), baked.remarks.begin(), baked.remarks.end());
  return {std::move(baked.asset), std::move(notices), std::move(sources)};
}

std::pair<std::string, Notices> study(const SceneDocument& file,
                                      const std::optional<std::vector<int>>& budgets,
                                      const std::optional<std::vector<std::string>>& backends,
                                      std::size_t frame, double seconds, bool sweep,
                                      const std::optional<fs::path>& report, const Paths& sources) {
  Outputs outputs(sources);
  if (report) claim_savings_report(outputs, *report);
  SavingsOptions options{.frame = frame, .seconds = seconds, .sweep = sweep};
  if (budgets) options.budgets = *budgets;
  if (backends) options.backends.emplace();
  for (const std::string& name : backends.value_or(std::vector<std::string>()))
    options.backends->push_back(backend_named(name));
  const Savings savings = study_savings(file.scene, options);
  if (report) write_report(outputs, *report, savings);
  outputs.commit();
  return {json_text(savings), savings.notices};
}

}  // namespace

void bind_tools(py::module_& module) {
  const auto picture = [](Image Verdict::*member) {
    return [member](const std::shared_ptr<Verdict>& verdict) {
      const Image& image = *verdict.*member;
      return image.pixels().empty() ? std::nullopt : std::optional(array_of({verdict, &image}, false));
    };
  };
  py::class_<Verdict, std::shared_ptr<Verdict>>(module, "Verdict",
                                                "True if the picture passed. As text, it says why.")
      .def_readonly("passed", &Verdict::passed)
      .def_readonly("differing", &Verdict::differing)
      .def_readonly("offending", &Verdict::offending)
      .def_readonly("likely_cause", &Verdict::likely_cause)
      .def_property_readonly("likely_cause_id",
                             [](const Verdict& verdict) {
                               return verdict.causes.empty() ? std::nullopt
                                                             : std::optional(verdict.causes[0].id);
                             })
      .def_property_readonly("grade", describe_grade)
      .def_property_readonly("expected", picture(&Verdict::expected))
      .def_property_readonly("offenders", picture(&Verdict::offenders))
      .def("__bool__", [](const Verdict& verdict) { return verdict.passed; })
      .def("__repr__", [](const Verdict& verdict) { return describe(verdict); });
  module.def("compare", compare_picture);
  module.def("cutout", cut_out, WithoutGil());
  module.def("bake", bake_file, WithoutGil());
  module.def("savings", study, WithoutGil());
}

}  // namespace placard::python
