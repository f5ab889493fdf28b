// The Vulkan back end. The loader is opened at run time, and none of its functions becomes a global symbol,
// so a program may link Vulkan itself as well.

#include "golden/backends/gpu/device.h"

#include <fmt/format.h>

#include <cstring>
#include <deque>
#include <vulkan/vulkan_raii.hpp>

#include "base/text.h"
#include "embedded/billboard.frag.spv.h"
#include "embedded/billboard.vert.spv.h"
#include "placard/error.h"

namespace placard::gpu {
namespace {

namespace raii = vk::raii;
using Layout = vk::ImageLayout;

/// What one job has on the device, and the commands that draw it.
class Recording {
 public:
  Recording(const raii::PhysicalDevice& physical, const raii::Device& device, std::uint32_t queue_family)
      : physical_(physical),
        device_(device),
        timestamp_bits_(physical.getQueueFamilyProperties()[queue_family].timestampValidBits),
        queue_(device, queue_family, 0),
        pool_(device, {vk::CommandPoolCreateFlagBits::eResetCommandBuffer, queue_family}),
        commands_(std::move(raii::CommandBuffers(device, {*pool_, vk::CommandBufferLevel::ePrimary, 1})[0])) {
  }

  Drawn draw(const Job& job) {
    const Setup& setup = *job.setup;
    const vk::Format bytes =
        setup.state.blends_light() ? vk::Format::eR8G8B8A8Srgb : vk::Format::eR8G8B8A8Unorm;
    const vk::Format format = setup.float_target ? vk::Format::eR32G32B32A32Sfloat : bytes;
    const auto samples = static_cast<vk::SampleCountFlagBits>(setup.state.samples);
    const Texture frame{setup.width, setup.height, 1, {{}}};
    using Usage = vk::ImageUsageFlagBits;
    const auto [color, color_view] = image(frame, format, Usage::eColorAttachment | Usage::eTransferSrc);
    std::vector targets{color_view,
                        image(frame, kDepthFormat, Usage::eDepthStencilAttachment, samples).second};
    if (setup.state.samples > 1) {
      targets[0] = image(frame, format, Usage::eColorAttachment, samples).second;
      targets.push_back(color_view);
    }
    const raii::RenderPass render_pass = make_render_pass(format, samples);
    const vk::Extent2D extent(setup.width, setup.height);
    const raii::Framebuffer framebuffer(device_, {{}, *render_pass, targets, extent.width, extent.height, 1});

    commands_.begin({});
    std::vector<vk::DescriptorSet> bindings;
    std::vector<raii::Pipeline> pipelines;
    for (std::size_t k = 0; k < setup.passes.size(); ++k) {
      bindings.push_back(bind(setup.passes[k], job.frame.uniforms[k]));
      pipelines.push_back(make_pipeline(setup, setup.passes[k], *render_pass));
    }
    const std::array buffers{upload(job.frame.vertices), upload(job.frame.instances)};
    const vk::Buffer indices = upload(job.frame.indices);
    end_and_run();

    const raii::QueryPool clock(device_, {{}, vk::QueryType::eTimestamp, 2});
    const vk::PhysicalDeviceLimits limits = physical_.getProperties().limits;
    const bool has_clock = timestamp_bits_ > 0;
    commands_.begin({});
    commands_.resetQueryPool(*clock, 0, 2);
    if (has_clock) commands_.writeTimestamp(vk::PipelineStageFlagBits::eTopOfPipe, *clock, 0);
    commands_.bindVertexBuffers(0, buffers, {0, 0});
    commands_.bindIndexBuffer(indices, 0, vk::IndexType::eUint32);
    const std::array<vk::ClearValue, 2> clears{vk::ClearColorValue(setup.clear_color),
                                               vk::ClearDepthStencilValue(0, 0)};
    commands_.beginRenderPass({*render_pass, *framebuffer, {{}, extent}, clears},
                              vk::SubpassContents::eInline);
    for (const Draw& draw : job.frame.draws) {
      if (draw.clears_depth) {
        commands_.clearAttachments(vk::ClearAttachment(vk::ImageAspectFlagBits::eDepth, 0, clears[1]),
                                   vk::ClearRect({{}, extent}, 0, 1));
      }
      commands_.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines[draw.pass]);
      commands_.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *pipeline_layout_, 0,
                                   bindings[draw.pass], {});
      commands_.drawIndexed(draw.index_count, draw.instance_count, draw.first_index, 0, draw.first_instance);
    }
    commands_.endRenderPass();
    if (has_clock) commands_.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *clock, 1);
    barrier();
    commands_.end();
    Drawn drawn;
    draw_timed(
        job.timed_seconds,
        [&]() -> std::optional<double> {
          run();
          if (!has_clock) return std::nullopt;
          const auto [result, ticks] = clock.getResult<std::array<std::uint64_t, 2>>(
              0, 2, 8, vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
          return static_cast<double>(ticks_between(ticks[0], ticks[1], timestamp_bits_)) *
                 limits.timestampPeriod / 1e6;
        },
        drawn);

    const auto [read_back, target] = host_buffer(target_bytes(setup));
    commands_.begin({});
    commands_.copyImageToBuffer(color, Layout::eGeneral, read_back, level_copy(frame, 0));
    end_and_run();
    drawn.picture = picture_of(setup, {target, target_bytes(setup)});
    return drawn;
  }

 private:
  static constexpr vk::Format kDepthFormat = vk::Format::eD32Sfloat;
  static constexpr vk::ShaderStageFlags kStages =
      vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment;
  static constexpr std::array<vk::DescriptorSetLayoutBinding, 3> kBindings{
      {{0, vk::DescriptorType::eUniformBuffer, 1, kStages},
       {1, vk::DescriptorType::eCombinedImageSampler, 1, kStages},
       {2, vk::DescriptorType::eCombinedImageSampler, 1, kStages}}};

  template <class Resource>
  const raii::DeviceMemory& give_memory(const Resource& resource, vk::MemoryPropertyFlags wanted) {
    const vk::MemoryRequirements needs = resource.getMemoryRequirements();
    const vk::PhysicalDeviceMemoryProperties memory = physical_.getMemoryProperties();
    // The specification promises a type for each use made here.
    std::uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (memory.memoryTypes.at(type).propertyFlags & wanted) != wanted)
      ++type;
    resource.bindMemory(*memories_.emplace_back(device_, vk::MemoryAllocateInfo(needs.size, type)), 0);
    return memories_.back();
  }

  const raii::Buffer& buffer(std::size_t size) {
    using enum vk::BufferUsageFlagBits;
    return buffers_.emplace_back(device_, vk::BufferCreateInfo({}, std::max<std::size_t>(size, 4),
                                                               eTransferSrc | eTransferDst | eUniformBuffer |
                                                                   eIndexBuffer | eVertexBuffer));
  }

  std::pair<vk::Buffer, std::byte*> host_buffer(std::size_t size) {
    const raii::Buffer& made = buffer(size);
    const auto& memory = give_memory(
        made, vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent);
    return {*made, static_cast<std::byte*>(memory.mapMemory(0, VK_WHOLE_SIZE))};
  }

  vk::Buffer stage(std::span<const std::byte> bytes) {
    const auto [staged, mapped] = host_buffer(bytes.size());
    std::copy(bytes.begin(), bytes.end(), mapped);
    return staged;
  }

  template <class T>
  vk::Buffer upload(const std::vector<T>& data) {
    const auto bytes = std::as_bytes(std::span(data));
    const raii::Buffer& made = buffer(bytes.size());
    give_memory(made, vk::MemoryPropertyFlagBits::eDeviceLocal);
    if (!bytes.empty()) commands_.copyBuffer(stage(bytes), *made, vk::BufferCopy(0, 0, bytes.size()));
    return *made;
  }

  static vk::ImageSubresourceRange whole(vk::Format format) {
    return {format == kDepthFormat ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor, 0,
            VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
  }

  static vk::BufferImageCopy level_copy(const Texture& texture, std::uint32_t level) {
    return {0,  0,
            0,  vk::ImageSubresourceLayers(vk::ImageAspectFlagBits::eColor, level, 0, texture.slices),
            {}, vk::Extent3D(level_side(texture.width, level), level_side(texture.height, level), 1)};
  }

  std::pair<vk::Image, vk::ImageView> image(const Texture& shape, vk::Format format,
                                            vk::ImageUsageFlags usage,
                                            vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1) {
    const vk::ImageFormatProperties most =
        physical_.getImageFormatProperties(format, vk::ImageType::e2D, vk::ImageTiling::eOptimal, usage, {});
    if (std::cmp_greater(std::max(shape.width, shape.height), most.maxExtent.width) ||
        std::cmp_greater(shape.slices, most.maxArrayLayers))
      throw MachineError("a texture or the frame is too large for this Vulkan device");
    if (!(most.sampleCounts & samples))
      throw MachineError(
          fmt::format("this Vulkan device cannot draw with {} samples", static_cast<int>(samples)));
    const raii::Image& made = images_.emplace_back(
        device_,
        vk::ImageCreateInfo({}, vk::ImageType::e2D, format, vk::Extent3D(shape.width, shape.height, 1),
                            shape.levels.size(), shape.slices, samples, vk::ImageTiling::eOptimal, usage));
    give_memory(made, vk::MemoryPropertyFlagBits::eDeviceLocal);
    return {*made,
            *views_.emplace_back(device_, vk::ImageViewCreateInfo({}, *made, vk::ImageViewType::e2DArray,
                                                                  format, {}, whole(format)))};
  }

  /// Everything before it finishes, and is seen by everything after.
  void barrier(vk::ArrayProxy<const vk::ImageMemoryBarrier> transitions = {}) const {
    using enum vk::AccessFlagBits;
    using Stage = vk::PipelineStageFlagBits;
    commands_.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {},
                              vk::MemoryBarrier(eMemoryWrite, eMemoryRead | eMemoryWrite | eHostRead), {},
                              transitions);
  }

  void run() const {
    queue_.submit(vk::SubmitInfo({}, {}, *commands_));
    queue_.waitIdle();
  }

  void end_and_run() const {
    barrier();
    commands_.end();
    run();
  }

  void generate_level(vk::Image image, const Texture& shape, std::uint32_t level) const {
    const auto corners = [&](std::uint32_t of) {
      return std::array{vk::Offset3D(),
                        vk::Offset3D(level_side(shape.width, of), level_side(shape.height, of), 1)};
    };
    barrier();
    commands_.blitImage(image, Layout::eGeneral, image, Layout::eGeneral,
                        vk::ImageBlit(level_copy(shape, level - 1).imageSubresource, corners(level - 1),
                                      level_copy(shape, level).imageSubresource, corners(level)),
                        vk::Filter::eLinear);
  }

  vk::DescriptorImageInfo texture(const Pass& pass, const Texture& source, bool srgb) {
    const vk::Format format = srgb ? vk::Format::eR8G8B8A8Srgb : vk::Format::eR8G8B8A8Unorm;
    const auto [made, view] = image(source, format,
                                    vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferSrc |
                                        vk::ImageUsageFlagBits::eTransferDst);
    const auto change_layout = [&, made = made](Layout from, Layout to) {
      barrier(vk::ImageMemoryBarrier(vk::AccessFlagBits::eMemoryWrite,
                                     vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite, from,
                                     to, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, made,
                                     whole(format)));
    };
    change_layout(Layout::eUndefined, Layout::eGeneral);
    for (std::uint32_t level = 0; level < source.levels.size(); ++level) {
      if (level > 0 && source.generates_mips) {
        generate_level(made, source, level);
      } else {
        commands_.copyBufferToImage(stage(std::as_bytes(std::span(source.levels[level]))), made,
                                    Layout::eGeneral, level_copy(source, level));
      }
    }
    change_layout(Layout::eGeneral, Layout::eShaderReadOnlyOptimal);
    if (pass.anisotropy > 1 && physical_.getFeatures().samplerAnisotropy == VK_FALSE)
      throw MachineError("this Vulkan device has no anisotropic filtering");

    const vk::Filter filter = pass.linear_texels ? vk::Filter::eLinear : vk::Filter::eNearest;
    const auto levels = pass.linear_levels ? vk::SamplerMipmapMode::eLinear : vk::SamplerMipmapMode::eNearest;
    const auto edge = vk::SamplerAddressMode::eClampToEdge;
    samplers_.emplace_back(device_, vk::SamplerCreateInfo({}, filter, filter, levels, edge, edge, edge)
                                        .setMaxLod(VK_LOD_CLAMP_NONE)
                                        .setAnisotropyEnable(pass.anisotropy > 1 ? VK_TRUE : VK_FALSE)
                                        .setMaxAnisotropy(static_cast<float>(pass.anisotropy)));
    return {*samplers_.back(), view, Layout::eShaderReadOnlyOptimal};
  }

  vk::DescriptorSet bind(const Pass& pass, const Uniforms& uniforms) {
    const std::vector<std::byte> block = uniform_block(uniforms, pass);
    if (block.size() > physical_.getProperties().limits.maxUniformBufferRange)
      throw MachineError("an asset has too many images for this Vulkan device's uniform buffers");
    const std::array<vk::DescriptorPoolSize, 2> sizes{
        {{kBindings[0].descriptorType, 1}, {kBindings[1].descriptorType, 2}}};
    const auto& pool = descriptor_pools_.emplace_back(
        device_,
        vk::DescriptorPoolCreateInfo(vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, sizes));
    const vk::DescriptorSet set =
        *sets_.emplace_back(std::move(raii::DescriptorSets(device_, {*pool, *set_layout_})[0]));
    const vk::DescriptorBufferInfo layer(upload(block), 0, VK_WHOLE_SIZE);
    const vk::DescriptorImageInfo atlas = texture(pass, pass.texture, pass.srgb_texture);
    const vk::DescriptorImageInfo normals =
        pass.normals.levels.empty() ? atlas : texture(pass, pass.normals, false);
    device_.updateDescriptorSets({vk::WriteDescriptorSet(set, 0, 0, kBindings[0].descriptorType, {}, layer),
                                  vk::WriteDescriptorSet(set, 1, 0, kBindings[1].descriptorType, atlas),
                                  vk::WriteDescriptorSet(set, 2, 0, kBindings[2].descriptorType, normals)},
                                 {});
    return set;
  }

  [[nodiscard]] raii::RenderPass make_render_pass(vk::Format format, vk::SampleCountFlagBits samples) const {
    const auto attachment = [&](vk::Format of, vk::AttachmentStoreOp store, Layout last) {
      return vk::AttachmentDescription({}, of, samples)
          .setLoadOp(vk::AttachmentLoadOp::eClear)
          .setStoreOp(store)
          .setStencilLoadOp(vk::AttachmentLoadOp::eDontCare)
          .setFinalLayout(last);
    };
    const vk::AttachmentReference color(0, Layout::eGeneral);
    const vk::AttachmentReference depth(1, Layout::eDepthStencilAttachmentOptimal);
    std::vector attachments{attachment(format, vk::AttachmentStoreOp::eStore, color.layout),
                            attachment(kDepthFormat, vk::AttachmentStoreOp::eDontCare, depth.layout)};
    vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, {}, color, {}, &depth);
    const vk::AttachmentReference resolved(2, Layout::eGeneral);
    if (samples != vk::SampleCountFlagBits::e1) {
      attachments.push_back(vk::AttachmentDescription(attachments[0])
                                .setSamples(vk::SampleCountFlagBits::e1)
                                .setLoadOp(vk::AttachmentLoadOp::eDontCare));
      subpass.setPResolveAttachments(&resolved);
    }
    return {device_, vk::RenderPassCreateInfo({}, attachments, subpass)};
  }

  [[nodiscard]] raii::Pipeline make_pipeline(const Setup& setup, const Pass& pass,
                                             vk::RenderPass render_pass) const {
    std::vector<std::int32_t> values;
    std::vector<vk::SpecializationMapEntry> entries;
    for (const auto& [name, value] : pass.switches) {
      const std::optional<std::uint32_t> id = constant_id_of(name);
      if (!id) continue;
      entries.emplace_back(*id, values.size() * sizeof(value), sizeof(value));
      values.push_back(value);
    }
    const vk::SpecializationInfo switches(entries.size(), entries.data(), values.size() * sizeof(values[0]),
                                          values.data());
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
        {{{}, vk::ShaderStageFlagBits::eVertex, *vertex_shader_, "main", &switches},
         {{}, vk::ShaderStageFlagBits::eFragment, *fragment_shader_, "main", &switches}}};

    const auto rate = setup.options.instanced ? vk::VertexInputRate::eInstance : vk::VertexInputRate::eVertex;
    const std::array<vk::VertexInputBindingDescription, 2> buffers{
        {{0, 2 * sizeof(float)}, {1, sizeof(Instance), rate}}};
    const std::array<vk::VertexInputAttributeDescription, 4> attributes{
        {{0, 0, vk::Format::eR32G32Sfloat, 0},
         {1, 1, vk::Format::eR32G32B32A32Sfloat, offsetof(Instance, position_image)},
         {2, 1, vk::Format::eR32G32B32A32Sfloat, offsetof(Instance, yaw_roll_scale)},
         {3, 1, vk::Format::eR8G8B8A8Unorm, offsetof(Instance, tint)}}};
    const vk::PipelineVertexInputStateCreateInfo input({}, buffers, attributes);
    const vk::PipelineInputAssemblyStateCreateInfo triangles({}, vk::PrimitiveTopology::eTriangleList);
    const vk::Viewport viewport(0, 0, static_cast<float>(setup.width), static_cast<float>(setup.height), 0,
                                1);
    const vk::Rect2D scissor({}, vk::Extent2D(setup.width, setup.height));
    const vk::PipelineViewportStateCreateInfo viewports({}, viewport, scissor);
    const auto both_faces = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
    const auto sampling =
        vk::PipelineMultisampleStateCreateInfo({}, static_cast<vk::SampleCountFlagBits>(setup.state.samples))
            .setAlphaToCoverageEnable(pass.alpha_to_coverage ? VK_TRUE : VK_FALSE);
    const vk::PipelineDepthStencilStateCreateInfo depth(
        {}, VK_TRUE, pass.writes_depth ? VK_TRUE : VK_FALSE,
        pass.wins_ties ? vk::CompareOp::eGreaterOrEqual : vk::CompareOp::eGreater);
    using Factor = vk::BlendFactor;
    const vk::PipelineColorBlendAttachmentState blend(
        pass.blending == AlphaMode::kTest ? VK_FALSE : VK_TRUE,
        pass.premultiplied ? Factor::eOne : Factor::eSrcAlpha,
        pass.blending == AlphaMode::kAdd ? Factor::eOne : Factor::eOneMinusSrcAlpha, vk::BlendOp::eAdd,
        Factor::eOne, Factor::eOneMinusSrcAlpha, vk::BlendOp::eAdd, ~vk::ColorComponentFlags());
    const auto blending = vk::PipelineColorBlendStateCreateInfo().setAttachments(blend);
    return {device_, nullptr,
            vk::GraphicsPipelineCreateInfo({}, stages, &input, &triangles, nullptr, &viewports, &both_faces,
                                           &sampling, &depth, &blending, nullptr, *pipeline_layout_,
                                           render_pass)};
  }

  const raii::PhysicalDevice& physical_;
  const raii::Device& device_;
  std::uint32_t timestamp_bits_;
  raii::Queue queue_;
  raii::ShaderModule vertex_shader_{device_, {{}, sizeof(kVertSpirv), kVertSpirv}};
  raii::ShaderModule fragment_shader_{device_, {{}, sizeof(kFragSpirv), kFragSpirv}};
  raii::DescriptorSetLayout set_layout_{device_, {{}, kBindings}};
  raii::PipelineLayout pipeline_layout_{device_, {{}, *set_layout_}};
  std::deque<raii::DeviceMemory> memories_;
  std::deque<raii::Buffer> buffers_;
  std::deque<raii::Image> images_;
  std::deque<raii::ImageView> views_;
  std::deque<raii::Sampler> samplers_;
  std::deque<raii::DescriptorPool> descriptor_pools_;
  std::deque<raii::DescriptorSet> sets_;
  raii::CommandPool pool_;
  raii::CommandBuffer commands_;
};

/// It is never destroyed: that would unload the drivers, which do not all clean up after themselves.
const raii::Instance& shared_instance() {
  static const auto* const context = new raii::Context();
  static const auto* const instance = new raii::Instance(*context, vk::InstanceCreateInfo());
  return *instance;
}

std::string name_of(const raii::PhysicalDevice& device) { return device.getProperties().deviceName.data(); }

raii::PhysicalDevice choose(const raii::Instance& instance, const std::string& name_part) {
  raii::PhysicalDevices devices(instance);
  if (devices.empty()) throw std::runtime_error("there is no device");
  std::stable_partition(devices.begin(), devices.end(), [](const raii::PhysicalDevice& device) {
    return device.getProperties().deviceType != vk::PhysicalDeviceType::eCpu;
  });
  std::vector<std::string> names;
  for (raii::PhysicalDevice& device : devices) {
    names.push_back(name_of(device));
    if (io::contains(names.back(), name_part)) return std::move(device);
  }
  throw InputError(fmt::format("no Vulkan device is named like {}; this machine has {}", excerpt(name_part),
                               fmt::join(names, "; ")));
}

std::uint32_t graphics_family(const raii::PhysicalDevice& device) {
  const auto families = device.getQueueFamilyProperties();
  for (std::uint32_t k = 0; k < families.size(); ++k) {
    if (families[k].queueFlags & vk::QueueFlagBits::eGraphics) return k;
  }
  throw std::runtime_error(name_of(device) + " cannot draw");
}

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(const std::string& name_part) : physical_(choose(shared_instance(), name_part)) {}

  std::string name() override {
    const std::uint32_t version = physical_.getProperties().apiVersion;
    return fmt::format("{}, Vulkan {}.{}.{}", name_of(physical_), VK_API_VERSION_MAJOR(version),
                       VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
  }

  std::vector<Drawn> draw(std::span<const Job> jobs) override try {
    std::vector<Drawn> results;
    for (const Job& job : jobs)
      results.push_back(Recording(physical_, device_, queue_.queueFamilyIndex).draw(job));
    return results;
  } catch (const vk::SystemError& error) {
    throw MachineError(fmt::format("Vulkan failed in {}", error.what()));
  }

 private:
  static constexpr float kPriority = 1;

  raii::PhysicalDevice physical_;
  vk::DeviceQueueCreateInfo queue_{{}, graphics_family(physical_), 1, &kPriority};
  vk::PhysicalDeviceFeatures features_ =
      vk::PhysicalDeviceFeatures().setSamplerAnisotropy(physical_.getFeatures().samplerAnisotropy);
  raii::Device device_{physical_, vk::DeviceCreateInfo({}, queue_, {}, {}, &features_)};
};

}  // namespace

std::unique_ptr<Device> open_vulkan(const std::string& name_part) try {
  return std::make_unique<VulkanDevice>(name_part);
} catch (const InputError&) {
  throw;
} catch (const std::exception& error) {
  throw MachineError(
      fmt::format("no Vulkan driver ({}). On Debian or Ubuntu, install libvulkan1 and mesa-vulkan-drivers",
                  error.what()));
}

}  // namespace placard::gpu
